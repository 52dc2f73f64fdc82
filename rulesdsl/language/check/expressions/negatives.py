"""`x shifted -1 across 0 up` is parsed as a subtraction. This makes it one phrase again."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from rulesdsl.language.check import patterns
from rulesdsl.language.syntax import nodes as syn


def rejoined(expr: syn.Expr, is_cut_short: Callable[[syn.Phrase], bool]) -> syn.Expr:
    """A minus after words that mean nothing without more belongs to the value that follows it."""
    if not (isinstance(expr, syn.Binary) and expr.op == "-"):
        return expr
    left = rejoined(expr.left, is_cut_short)
    last = left
    if isinstance(left, syn.Binary | syn.Unary) and left.op in "+-":
        last = left.right if isinstance(left, syn.Binary) else left.operand
    if not (isinstance(last, syn.Phrase) and patterns.leading(expr.right) and is_cut_short(last)):
        return replace(expr, left=left)
    joined = _prefixed(last.atoms, expr.right)
    if isinstance(left, syn.Unary):
        return replace(left, span=expr.span, operand=joined)
    return replace(left, span=expr.span, right=joined) if isinstance(left, syn.Binary) else joined


def _prefixed(atoms: list[syn.Atom], expr: syn.Expr) -> syn.Expr:
    if isinstance(expr, syn.Binary):
        left = _prefixed(atoms, expr.left)
        return replace(expr, span=left.span.to(expr.span), left=left)
    assert isinstance(expr, syn.Phrase)
    first, *rest = expr.atoms
    negative = syn.Group(first.span, syn.Unary(first.span, "-", patterns.phrase([first])))
    return patterns.phrase([*atoms, negative, *rest], expr.where)
