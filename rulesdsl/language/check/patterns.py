"""Takes syntax trees apart: leading words, trailing `where`, the value under a heading."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.check.environment import Mistake, mistake
from rulesdsl.language.syntax import nodes as syn


def word(atom: syn.Atom | None) -> str | None:
    return atom.text if isinstance(atom, syn.Word) else None


def words(atoms: list[syn.Atom]) -> list[str | None]:
    return [word(atom) for atom in atoms]


def span_of(atoms: list[syn.Atom]) -> Span:
    return atoms[0].span.to(atoms[-1].span)


def phrase(atoms: list[syn.Atom], where: syn.Expr | None = None) -> syn.Phrase:
    return syn.Phrase(span_of(atoms), atoms, where)


def atoms_of(expr: syn.Expr | None) -> list[syn.Atom]:
    """The atoms of an expression that is one bare phrase; else none."""
    return expr.atoms if isinstance(expr, syn.Phrase) and expr.where is None else []


def head(line: syn.Line) -> list[syn.Atom]:
    """The atoms of a line that is one bare phrase; else none."""
    return atoms_of(line.clause.value) if isinstance(line.clause, syn.Plain) else []


def lone_word(expr: syn.Expr | None) -> syn.Word | None:
    match atoms_of(expr):
        case [syn.Word() as found]:
            return found
    return None


def items_of(expr: syn.Expr) -> list[syn.Expr]:
    return expr.items if isinstance(expr, syn.Items) else [expr]


def leading(expr: syn.Expr) -> list[syn.Atom]:
    """The atoms of the phrase that an expression starts with."""
    match expr:
        case syn.Phrase():
            return expr.atoms
        case syn.Binary():
            return leading(expr.left)
        case syn.Items():
            return leading(expr.items[0])
    return []


def minus_follows(expr: syn.Expr) -> bool:
    """Whether the `leading` atoms end at a `-`: `n in -1 to 1` is parsed as a subtraction."""
    match expr:
        case syn.Binary(left=syn.Phrase()):
            return expr.op == "-"
        case syn.Binary(left=first) | syn.Items(items=[first, *_]):
            return minus_follows(first)
    return False


def after(expr: syn.Expr, count: int) -> syn.Expr:
    """An expression without the first `count` of its `leading` atoms.

    That must leave one, unless a minus follows: it then negates what comes after it.
    """
    match expr:
        case syn.Binary(op="-", left=syn.Phrase(atoms=atoms)) if len(atoms) == count:
            return syn.Unary(expr.right.span, "-", expr.right)
        case syn.Binary():
            left = after(expr.left, count)
            return replace(expr, span=left.span.to(expr.span), left=left)
        case syn.Items():
            first = after(expr.items[0], count)
            return syn.Items(first.span.to(expr.span), [first, *expr.items[1:]])
    assert isinstance(expr, syn.Phrase)
    return phrase(expr.atoms[count:], expr.where)


def split_where(expr: syn.Expr) -> tuple[syn.Expr, syn.Expr | None]:
    """An expression without its last `where`, and that condition."""
    match expr:
        case syn.Phrase():
            return phrase(expr.atoms), expr.where
        case syn.Binary():
            right, condition = split_where(expr.right)
            return replace(expr, right=right), condition
        case syn.Items():
            last, condition = split_where(expr.items[-1])
            return replace(expr, items=[*expr.items[:-1], last]), condition
    return expr, None


def words_in(node: object, *, into_where: bool = True) -> Iterator[str]:
    """Every word and plain text in a piece of syntax."""
    match node:
        case syn.Word():
            yield node.text
        case syn.Broken():
            yield from node.words
        case syn.Text() if node.plain is not None:
            yield node.plain
        case syn.Phrase() if not into_where:
            yield from words_in(node.atoms, into_where=False)
        case list():
            for item in node:
                yield from words_in(item, into_where=into_where)
        case _ if is_dataclass(node):
            for part in fields(node):
                yield from words_in(getattr(node, part.name), into_where=into_where)


def show(atoms: list[syn.Atom]) -> str:
    """Atoms as a message quotes them."""

    def one(atom: syn.Atom) -> str:
        match atom:
            case syn.Word():
                return atom.text
            case syn.Number():
                return str(atom.value)
            case syn.Text():
                return f'"{atom.raw}"'
            case syn.Field():
                return f"{one(atom.target)}.{atom.name.text}"
            case syn.Index():
                return f"{one(atom.target)}[{show(atoms_of(atom.index)) or '…'}]"
            case syn.Slot():
                return f"({atom.name.text}: {show(atom.type.atoms)})"
        return f"({show(atoms_of(atom.inner)) or '…'})"

    return " ".join(map(one, atoms))


def has_broken(lines: list[syn.Line]) -> bool:
    return any(isinstance(line.clause, syn.Broken) or has_broken(line.children) for line in lines)


def only_child(line: syn.Line) -> syn.Line:
    """The one line that follows a heading's colon."""
    if not line.children:
        message = f"`{line.source}` needs a value after a colon."
        raise mistake("missing-value", line.span, message, f"Write `{line.source}: …`.")
    if any(isinstance(child.clause, syn.Broken) for child in line.children):
        raise Mistake
    if len(line.children) > 1:
        message = f"`{line.source}` takes one value, and this line would be a second."
        advice = "Put commas between the items of a list, or indent this line less."
        raise mistake("extra-value", line.children[1].span, message, advice)
    return line.children[0]


def as_value(line: syn.Line) -> syn.Expr:
    """A line that stands for a value, with its tails."""
    if isinstance(line.clause, syn.Broken):
        raise Mistake
    if not isinstance(line.clause, syn.Plain) or line.colon:
        raise mistake("not-a-value", line.span, f"A value is needed here, not `{line.source}`.")
    return with_tails(line.clause.value, line.tails)


def with_tails(value: syn.Expr, tails: list[syn.Tail]) -> syn.Expr:
    return syn.Each(value.span.to(tails[-1].span), value, tails) if tails else value


def value_of(line: syn.Line) -> syn.Expr:
    """The value of `name: value`."""
    return as_value(only_child(line))


def plain_text(expr: syn.Expr | syn.Atom, what: str) -> str:
    match [expr] if isinstance(expr, syn.Atom) else atoms_of(expr):
        case [syn.Text(plain=str(text))]:
            return text
    raise mistake("not-plain-text", expr.span, f"{what} must be text in quotes, with no {{…}}.")


def no_tails(line: syn.Line) -> None:
    if line.tails:
        tail = line.tails[0]
        raise mistake("misplaced", tail.span, f"`{tail.keyword}` cannot be used on this line.")


def no_block(line: syn.Line) -> None:
    if line.colon:
        message = f"`{line.source}` takes no colon, and no lines under it."
        raise mistake("unexpected-block", line.span, message)


def needs_block(line: syn.Line) -> None:
    if not line.children:
        message = f"`{line.source}` has nothing under it."
        advice = "End the line with a colon, and indent what belongs to it."
        raise mistake("missing-block", line.span, message, advice)
