"""Sets a kit with Typst. It is given its files in memory, and may read this machine's fonts."""

from __future__ import annotations

import json
import struct
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from importlib.resources import files
from typing import Any, Literal

import typst

from rulesdsl.diagnostics.record import Diagnostic, RulesError
from rulesdsl.language.packs import pictures
from rulesdsl.tools.printing import simulator
from rulesdsl.tools.printing.kit import Press
from rulesdsl.tools.printing.parts import Mat, Rule, Text

_TEMPLATES = ("parts.typ", "paper.typ")
_MOST_PROBES = 60


@dataclass(frozen=True)
class Options:
    """`bleed` is in millimetres."""

    paper: Literal["a4", "letter"] = "a4"
    bleed: float = 0
    low_ink: bool = False


class Typesetter:
    """`warnings` grows as it works."""

    def __init__(self, press: Press, options: Options) -> None:
        self.press, self.kit, self.options = press, press.kit(), options
        self.warnings = [*press.warnings(), *press.untaught()]
        self._data = self._plain_data()
        self._fonts = typst.Fonts(include_system_fonts=False)
        self._find_fonts()
        if self.kit.cards:
            self._make_room()

    def pdf(self, name: str) -> dict[str, bytes]:
        made = {f"{name}.pdf": self._set("game.typ")}
        return made | {f"{name}-cards.pdf": self._set("cards.typ")} if self.kit.cards else made

    def simulator(self, name: str, address: Callable[[str], str]) -> dict[str, bytes]:
        saved = simulator.SavedObject(self.kit, address)
        made = {f"{name}.pdf": self._set("game.typ", only_rules=True)}
        sizes = {}
        for wanted in saved.pictures:
            made[wanted.file] = self._set("picture.typ", wanted=asdict(wanted))
            sizes[wanted.file] = struct.unpack_from(">II", made[wanted.file], 16)
        made[f"{name}.json"] = json.dumps(saved.json(sizes, f"{name}.pdf"), indent=1).encode()
        return made

    def _make_room(self) -> None:
        """Moves the text that no card can hold to a mat."""
        try:
            marks = self._compiler("cards.typ").query("<too-long>", field="value")
        except RuntimeError as error:
            raise self._blame(error) from None
        for number in sorted(set(json.loads(marks))):
            card = self.kit.cards[number]
            self.kit.mats.append(Mat(card.title, card.footer, card.paint, card.icon, "", card.text))
            pointer = Text(rules=(Rule("", ((f"→ {card.title}",),)),))
            self.kit.cards[number] = replace(card, text=pointer)
            message = (
                f"The text of `{card.title}` does not fit a card. It is printed with the mats."
            )
            advice = "Shorten it with `text:`, or name a part of the rule with a verb of the game."
            span = self.press.span_of(card.title)
            self.warnings.append(Diagnostic("too-long", message, span, advice, "warning"))
        self._data = self._plain_data()

    def _plain_data(self) -> bytes:
        return json.dumps(replace(self.kit, pictures={}), default=vars, ensure_ascii=False).encode()

    @cached_property
    def _pictures(self) -> dict[str, bytes]:
        return {name: pictures.as_bytes(text) for name, text in self.kit.pictures.items()}

    def _compiler(self, template: str, **more: Any) -> typst.Compiler:
        """It serves for one call. Typst itself remembers what it has laid out before."""
        folder = files("rulesdsl.tools.printing") / "files"
        options = asdict(self.options) | {"only_rules": False, "longest": simulator.LONGEST_SIDE}
        given = {name: (folder / name).read_bytes() for name in _TEMPLATES} | self._pictures
        given["main.typ"] = (folder / template).read_bytes()
        given["kit.json"], given["options.json"] = self._data, json.dumps(options | more).encode()
        return typst.Compiler(given, font_paths=self._fonts)  # type: ignore[type-var]

    def _set(self, template: str, **more: Any) -> bytes:
        """A PDF; or, if a picture is `wanted`, a PNG."""
        compiler, form = self._compiler(template, **more), "png" if "wanted" in more else "pdf"
        try:
            made = compiler.compile(format=form, ppi=simulator.PIXELS_AN_INCH, pdf_tags=False)  # type: ignore[arg-type]
        except RuntimeError as error:
            raise self._blame(error) from None
        assert isinstance(made, bytes)
        return made

    def _blame(self, error: RuntimeError) -> Exception:
        """The checker reads only the head of a picture, so one may turn out to be damaged here."""
        for picture, name in self.press.maker.names.items():
            given = {"main.typ": b'#image(read("it", encoding: none))', "it": self._pictures[name]}
            try:
                typst.compile(given, font_paths=self._fonts)  # type: ignore[call-overload]
            except RuntimeError:
                advice = "Open it in a picture editor, and save it again as PNG or JPEG."
                problem = Diagnostic(
                    "bad-picture", "This picture is damaged.", picture.span, advice
                )
                return RulesError([problem], self.press.maker.files)
        return error

    def _find_fonts(self) -> None:
        """Typst's own fonts have Latin, Greek and Cyrillic. For more, it looks on this machine."""
        signs = sorted({sign for sign in self._data.decode() if sign > "ſ" and sign.isprintable()})
        if self._can_set(signs):
            return
        self._fonts = typst.Fonts()
        missing, pending, probes = list[str](), [signs], 0
        while pending and probes < _MOST_PROBES:
            part, probes = pending.pop(), probes + 1
            if not self._can_set(part):
                half = len(part) // 2
                pending += [part[half:], part[:half]] * bool(half)
                missing += part * (not half)
        for sign in missing:
            message = (
                f"No font on this machine has `{sign}` (U+{ord(sign):04X}), so a box is printed."
            )
            advice = (
                "Install a font that has it, such as one of the Noto fonts, or use another sign."
            )
            span = self.press.span_of_sign(sign)
            self.warnings.append(Diagnostic("missing-glyph", message, span, advice, "warning"))

    def _can_set(self, signs: list[str]) -> bool:
        """An archival PDF must have every glyph, so Typst refuses to make one with a gap."""
        given = {"main.typ": b'#read("it")', "it": " ".join(signs).encode()}
        try:
            typst.compile(given, font_paths=self._fonts, pdf_standards=["a-2b"], timestamp=0)  # type: ignore[call-overload]
        except typst.TypstError as error:
            return "font" not in error.message
        return True
