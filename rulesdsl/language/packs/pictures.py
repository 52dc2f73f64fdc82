"""A pack's pictures. Each is kept among its texts as a `data:` address, and so goes into saves."""

from __future__ import annotations

import base64
import struct
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath

from rulesdsl.language.packs import layout, limits

_SIGNATURES = {"png": b"\x89PNG\r\n\x1a\n", "jpeg": b"\xff\xd8\xff"}
_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_REFUSED = "refused: "


class Unfit(Exception):
    """Its argument says why, as the end of a sentence."""


def key_of(path: str) -> str:
    """What two ways to type one picture's path have in common."""
    return layout.composed(str(PurePosixPath(path.strip().replace("\\", "/")))).casefold()


def may_be_named(texts: Iterable[str]) -> Callable[[str], bool]:
    """Tells, before any rule is read, which picture files a pack with these texts could name."""
    whole = layout.composed("\n".join(texts)).casefold()
    has_any = "image" in whole

    def test(path: str) -> bool:
        file = PurePosixPath(key_of(path))
        return has_any and (file.name in whole or f"}}{file.suffix}" in whole)

    return test


def refused(why: str) -> str:
    """Stands in for a picture that cannot be used. That matters only if a rule names it."""
    return _REFUSED + why


def as_text(data: bytes) -> str:
    sort = next((sort for sort, start in _SIGNATURES.items() if data.startswith(start)), None)
    if sort is None:
        return refused("is not a PNG or JPEG picture")
    return f"data:image/{sort};base64,{base64.b64encode(data).decode()}"


def as_bytes(text: str) -> bytes:
    """Raises `Unfit`."""
    if text.startswith(_REFUSED):
        raise Unfit(text.removeprefix(_REFUSED)[:200])
    try:
        data = base64.b64decode(text.partition(",")[2], validate=True)
        sides = _sides(data)
    except (ValueError, IndexError, struct.error):
        raise Unfit("is damaged") from None
    if as_text(data) != text or min(sides) < 1:
        raise Unfit("is damaged")
    if max(sides) > limits.MAX_PICTURE_SIDE:
        raise Unfit(f"is over {limits.MAX_PICTURE_SIDE:,} pixels wide or high")
    return data


def _sides(data: bytes) -> tuple[int, ...]:
    if data.startswith(_SIGNATURES["png"]):
        return struct.unpack_from(">II", data, 16)
    at = 2
    while data[at + 1] not in _JPEG_FRAMES:
        is_padding = data[at + 1] == 0xFF
        at += 1 if is_padding else 2 + struct.unpack_from(">H", data, at + 2)[0]
    return struct.unpack_from(">HH", data, at + 5)
