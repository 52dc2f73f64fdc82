"""Finds the file that an `image:` or a `back_image:` names."""

from __future__ import annotations

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.check.environment import World, mistake
from rulesdsl.language.model.symbols import Picture
from rulesdsl.language.packs import layout, limits, pictures

_ADVICE = (
    f"A picture is a PNG or JPEG file of at most {limits.MAX_PICTURE_BYTES // 10**6} MB, "
    "named by its path inside the pack, such as `art/wolf.png`."
)


class Pictures:
    def __init__(self, world: World) -> None:
        self._files = {
            (pack.name, pictures.key_of(path)): (f"{pack.root}/{path}", text)
            for pack in world.packs.values()
            for path, text in pack.files.items()
            if layout.is_picture(path)
        }
        self._found: dict[str, Picture] = {}

    def named(self, path: str, pack: str, span: Span) -> Picture:
        file, text = self._files.get((pack, pictures.key_of(path)), ("", ""))
        if not file:
            why = "is not in this pack" if layout.is_picture(path) else "is not a PNG or JPEG file"
            raise mistake("bad-picture", span, f"`{path}` {why}.", _ADVICE)
        if file not in self._found:
            try:
                pictures.as_bytes(text)
            except pictures.Unfit as unfit:
                raise mistake("bad-picture", span, f"`{path}` {unfit}.", _ADVICE) from None
            self._found[file] = Picture(file, span)
        return self._found[file]
