"""Makes Lark's parser, from a stored table when that is up to date.

Analysing the grammar takes longer than parsing a whole game, so the result is kept beside the
grammar. After a change there, `python -m rulesdsl.language.syntax.table` writes it anew.
"""

from __future__ import annotations

import json
import zlib
from typing import Any

import lark
from lark.grammar import Rule
from lark.lexer import TerminalDef

from rulesdsl.resources import bundled

GRAMMAR = bundled("grammar") / "rules.lark"
TABLE = bundled("grammar") / "rules.table.json"


def build_parser(**options: Any) -> lark.Lark:
    return lark.Lark(
        GRAMMAR.read_text(encoding="utf-8"),
        parser="lalr",
        start=["line", "value"],
        keep_all_tokens=True,
        maybe_placeholders=False,
        **options,
    )


def grammar_checksum() -> int:
    return zlib.crc32(GRAMMAR.read_text(encoding="utf-8").encode())


def load_parser(transformer: object) -> lark.Lark:
    table = json.loads(TABLE.read_text(encoding="utf-8"), object_hook=_with_number_keys)
    if (table["grammar"], table["lark"]) != (grammar_checksum(), lark.__version__):
        return build_parser(transformer=transformer)
    # `Lark.load` takes no options. This is what Lark's own stand-alone parsers call, and it is
    # reached only with the version of Lark that wrote the table.
    load: Any = lark.Lark._load_from_dict
    parser: lark.Lark = load(table["data"], table["memo"], transformer=transformer)
    return parser


def write_table() -> None:
    data, memo = build_parser(strict=True).memo_serialize([TerminalDef, Rule])
    data["options"]["strict"] = False
    table = {"grammar": grammar_checksum(), "lark": lark.__version__, "data": data, "memo": memo}
    TABLE.write_text(json.dumps(table, separators=(",", ":")) + "\n", encoding="utf-8")


def _with_number_keys(entries: dict[str, Any]) -> dict[Any, Any]:
    return {int(key) if key.isdigit() else key: value for key, value in entries.items()}


if __name__ == "__main__":
    write_table()
