"""Who sits at a table, and the keys that let them in."""

from __future__ import annotations

import hashlib
import re
import secrets
from dataclasses import dataclass, field, replace

from rulesdsl.runtime import bot_driver
from rulesdsl.tools.table.refusal import Refusal

HERE, LINK = "here", "link"
BOTS = tuple(bot_driver.BOTS)


@dataclass(frozen=True)
class Seating:
    """`roles` has `here`, `link` or a bot's name for each seat.

    `keys` gives each browser's seats; the first is the host's. An invitation works once, and its
    guest gets a new key: so the host, who has seen the invitation, cannot look at that seat.
    `used` has the key that each invitation was taken with, also after that key has lost its seat.
    """

    roles: list[str]
    keys: dict[str, list[int]] = field(default_factory=dict)
    invitations: dict[str, int] = field(default_factory=dict)
    used: dict[str, str] = field(default_factory=dict)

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
    def onlooker(self) -> str:
        """The key that lets anyone watch. It has no seat."""
        return hashlib.sha256(f"watch {self.host}".encode()).hexdigest()[:32]

    @property
    def people(self) -> list[int]:
        return [seat for seat, role in enumerate(self.roles) if role not in BOTS]

    def seats_of(self, key: str) -> list[int]:
        keys: dict[str, list[int]] = {**self.keys, self.onlooker: []}
        for known, seats in keys.items():
            if secrets.compare_digest(known.encode(), key.encode()):
                return seats
        if key in self.used.values():
            raise Refusal("The host has made a new link for this seat. Ask them for it.", 404)
        raise Refusal("This link does not lead to a seat.", 404)

    def after_joining(self, invitation: str, key: str | None) -> tuple[Seating, str]:
        """A guest who brings their own `key` may ask again, should the answer get lost."""
        if key is not None and self.used.get(invitation) == key:
            return self, key
        if invitation in self.used:
            raise Refusal("This invitation has been used. The host can make a new one.", 404)
        if invitation not in self.invitations:
            message = "This is not an open invitation. Check that the link is whole, or ask again."
            raise Refusal(message, 404)
        left, key = dict(self.invitations), key or _secret()
        if not re.fullmatch("[0-9a-f]{32}", key) or key in (*self.keys, self.onlooker):
            raise Refusal("A new key has 32 hexadecimal digits.")
        keys = self.keys | {key: [left.pop(invitation)]}
        return Seating(self.roles, keys, left, self.used | {invitation: key}), key

    def after_inviting(self, seat: int) -> Seating:
        """The seat's earlier link, and whoever came by it, are shut out."""
        if not 0 <= seat < len(self.roles) or self.roles[seat] != LINK:
            raise Refusal("That is not a guest's seat.")
        keys = {key: seats for key, seats in self.keys.items() if seats != [seat]}
        others = {link: at for link, at in self.invitations.items() if at != seat}
        return replace(self, keys=keys, invitations=others | {_secret(): seat})


def _secret() -> str:
    return secrets.token_hex(16)
