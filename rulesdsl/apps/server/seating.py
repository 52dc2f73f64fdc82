"""Who sits at a table, and the keys that let them in."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field

from rulesdsl.apps.server.refusal import Refusal
from rulesdsl.runtime import bot_driver

HERE, LINK = "here", "link"
BOTS = tuple(bot_driver.BOTS)


@dataclass
class Seating:
    """`roles` has `here`, `link` or a bot's name for each seat.

    `keys` gives each browser's seats; the first is the host's. An invitation works once, and its
    guest gets a new key: so the host, who has seen the invitation, cannot look at that seat.
    """

    roles: list[str]
    keys: dict[str, list[int]] = field(default_factory=dict)
    invitations: dict[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, roles: list[str]) -> Seating:
        if any(role not in (HERE, LINK, *BOTS) for role in roles):
            raise Refusal(f"A seat is one of: {', '.join((HERE, LINK, *BOTS))}.")
        if LINK in roles and HERE not in roles:
            raise Refusal("Take a seat yourself: at least one must be at this screen.")
        here = [seat for seat, role in enumerate(roles) if role == HERE]
        invitations = {_secret(): seat for seat, role in enumerate(roles) if role == LINK}
        return cls(roles, {_secret(): here or list(range(len(roles)))}, invitations)

    @property
    def host(self) -> str:
        return next(iter(self.keys))

    @property
    def people(self) -> list[int]:
        return [seat for seat, role in enumerate(self.roles) if role not in BOTS]

    def seats_of(self, key: str) -> list[int]:
        for known, seats in self.keys.items():
            if secrets.compare_digest(known.encode(), key.encode()):
                return seats
        raise Refusal("This link does not lead to a seat.", 404)

    def after_joining(self, invitation: str) -> tuple[Seating, str]:
        if invitation not in self.invitations:
            raise Refusal("This invitation has been used. Ask who opened it first.", 404)
        left, key = dict(self.invitations), _secret()
        return Seating(self.roles, self.keys | {key: [left.pop(invitation)]}, left), key


def _secret() -> str:
    return secrets.token_hex(16)
