"""Sets a kit with Typst, which sees one scratch folder and may read this machine's fonts."""

from __future__ import annotations

import json
import shutil
import struct
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from importlib.resources import files
from pathlib import Path
from typing import Literal

import typst

from rulesdsl.diagnostics.record import Diagnostic, RulesError
from rulesdsl.language.packs import pictures
from rulesdsl.tools.printing import simulator
from rulesdsl.tools.printing.kit import Press
from rulesdsl.tools.printing.parts import Mat, Rule, Text

_MOST_PROBES = 60


@dataclass(frozen=True)
class Options:
    """`bleed` is in millimetres."""

    paper: Literal["a4", "letter"] = "a4"
    bleed: float = 0
    low_ink: bool = False


class Typesetter:
    """`warnings` are whole once it is made."""

    def __init__(self, press: Press, options: Options) -> None:
        self.press, self.kit, self.options = press, press.kit(), options
        folder = self.folder = Path(tempfile.mkdtemp(prefix="rulesdsl-"))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self.warnings = [*press.warnings(), *press.untaught()]
        for file in files("rulesdsl.tools.printing").joinpath("files").iterdir():
            if file.name.endswith(".typ"):
                (folder / file.name).write_bytes(file.read_bytes())
        for name, text in self.kit.pictures.items():
            (folder / name).write_bytes(pictures.as_bytes(text))
        self._fonts = typst.Fonts(include_system_fonts=False)
        self._find_fonts(self._write_kit())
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
            made[wanted.file] = self._set("picture.typ", "png", wanted=asdict(wanted))
            sizes[wanted.file] = struct.unpack_from(">II", made[wanted.file], 16)
        made[f"{name}.json"] = json.dumps(saved.json(sizes, f"{name}.pdf"), indent=1).encode()
        return made

    def _write_kit(self) -> str:
        text = json.dumps(replace(self.kit, pictures={}), default=vars, ensure_ascii=False)
        (self.folder / "kit.json").write_text(text, "utf-8")
        return text

    def _compiler(self, template: str, **more: object) -> typst.Compiler:
        """Typst itself remembers what it has laid out for an earlier one."""
        options = asdict(self.options) | {"only_rules": False, "longest": simulator.LONGEST_SIDE}
        given = {"options": json.dumps(options | more)}
        main, root = str(self.folder / template), str(self.folder)
        return typst.Compiler(main, root, self._fonts, sys_inputs=given)

    def _set(self, template: str, form: Literal["pdf", "png"] = "pdf", **more: object) -> bytes:
        with self._blaming_pictures():
            compiler = self._compiler(template, **more)
            made = compiler.compile(format=form, ppi=simulator.PIXELS_AN_INCH, pdf_tags=False)
        assert isinstance(made, bytes)
        return made

    def _make_room(self) -> None:
        """Moves the text that no card can hold to a mat."""
        with self._blaming_pictures():
            marks = self._compiler("cards.typ").query("<too-long>", field="value")
        for number in sorted(set(json.loads(marks))):
            card = self.kit.cards[number]
            self.kit.mats.append(Mat(card.title, card.footer, card.paint, card.icon, "", card.text))
            pointer = Text(rules=(Rule("", ((f"→ {card.title}",),)),))
            self.kit.cards[number] = replace(card, text=pointer)
            message = f"The text of `{card.title}` does not fit a card, so it is among the mats."
            advice = "Say it more briefly with `text:`."
            span = self.press.span_of(card.title)
            self.warnings.append(Diagnostic("too-long", message, span, advice, "warning"))
        self._write_kit()

    @contextmanager
    def _blaming_pictures(self) -> Iterator[None]:
        """The checker reads only the head of a picture, so one may turn out to be damaged here."""
        try:
            yield
        except RuntimeError:
            for picture, name in self.press.maker.names.items():
                if self._refusal("image(read(sys.inputs.it, encoding: none))", name):
                    message = "This picture is damaged."
                    advice = "Open it in a picture editor, and save it again as PNG or JPEG."
                    problem = Diagnostic("bad-picture", message, picture.span, advice)
                    raise RulesError([problem], self.press.maker.files) from None
            raise

    def _find_fonts(self, text: str) -> None:
        """Typst's own fonts have Latin, Greek and Cyrillic. For more, it looks on this machine."""
        pending = [sorted({sign for sign in text if sign > "ſ" and sign.isprintable()})]
        if self._has_glyphs(pending[0]):
            return
        self._fonts = typst.Fonts()
        for _ in range(_MOST_PROBES):
            if not pending or self._has_glyphs(signs := pending.pop()):
                continue
            if half := len(signs) // 2:
                pending += [signs[half:], signs[:half]]
                continue
            message = f"No font on this machine has `{signs[0]}` (U+{ord(signs[0]):04X})."
            advice = "A box is printed. Install a font that has it, such as one of the Noto fonts."
            span = self.press.span_of_sign(signs[0])
            self.warnings.append(Diagnostic("missing-glyph", message, span, advice, "warning"))

    def _has_glyphs(self, signs: list[str]) -> bool:
        """An archival PDF must have every glyph, so Typst refuses to make one with a gap."""
        return "font" not in self._refusal("sys.inputs.it", " ".join(signs), "a-2b")

    def _refusal(self, code: str, it: str, standard: Literal["1.7", "a-2b"] = "1.7") -> str:
        """Why Typst cannot make a PDF of one expression; empty if it can."""
        probe = self.folder / "probe.typ"
        probe.write_text(f"#{code}", "utf-8")
        compiler = typst.Compiler(probe, self.folder, self._fonts, sys_inputs={"it": it})
        try:
            compiler.compile(pdf_standards=[standard], timestamp=0)
        except RuntimeError as error:
            return str(error)
        return ""
