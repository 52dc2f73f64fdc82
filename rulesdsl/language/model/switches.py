"""What `language: 2` corrects. Each line follows the version of the pack that it is written in."""

from __future__ import annotations

from typing import Literal

Switch = Literal["guards", "reentry", "settled", "names", "plurals", "sorts"]

SWITCHES: dict[Switch, str] = {
    "guards": "the reaction would then not apply at all",
    "reentry": "it would not apply to what it does itself",
    "settled": "only what is active as the event starts would react",
    "names": "the other pack's words would keep their meaning",
    "plurals": "they would have the right plural",
    "sorts": "a name would stand for any copy, and alike copies could not be told apart",
}
"""How each one goes on from "With `language: 2` in pack.yaml, …". docs/versions.md has them all."""
