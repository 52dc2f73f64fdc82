"""Lowers what a question tells only to one who asks: its closed moves, and how far it has got.

The `message` of each site says what it is. None of this runs in a game that nobody looks at.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.kernel.layout import Channel
from rulesdsl.compiler.lower import messages
from rulesdsl.compiler.lower.builder import Code
from rulesdsl.compiler.lower.program import Site
from rulesdsl.language.model import tree

LABEL, REASON, PROGRESS = "closed", "because", "progress"


def closed(code: Code, option: tree.Option) -> None:
    """Its label, and then its reason if it has one."""
    for what, template in ((LABEL, option.label), (REASON, option.reason)):
        if template:
            blanks = messages.blanks(template)
            site = Site("text", option.span, code.frame.rule, what, template=blanks)
            messages.emit(code, Channel.ASIDE, code.unit.site(site), template)


def progress(code: Code, taken: ir.Expr, wanted: ir.Expr) -> None:
    site = code.unit.site(Site("text", code.span, code.frame.rule, PROGRESS))
    code.body.append(ir.Emit(Channel.ASIDE, site, [taken, wanted]))


@contextmanager
def on_demand(code: Code) -> Iterator[None]:
    """What is lowered inside is a prelude, so only the interpreter tells what it emits."""
    weight, unfreed = code.weight, code.unfreed
    with code.capture() as prelude, code.freeing():
        yield
    code.weight, code.unfreed = weight, unfreed
    site = code.unit.site(Site("text", code.span, code.frame.rule))
    code.body.append(ir.Emit(Channel.ASIDE, site, [], prelude))
