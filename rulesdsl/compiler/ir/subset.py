"""Compiles the small subset of Python in which the kernel is written. Packs never come here.

Every value is a 32-bit integer, and arithmetic wraps. `//` and `%` round toward zero. Otherwise
the code means what it means in Python, the order of evaluation included. Functions are called by
their bare names, from one namespace for all modules. `L.name` is a constant of the game being
linked; any other global must be an integer. A branch that a constant rules out is not compiled.
"""

from __future__ import annotations

import ast
import functools
import inspect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import ModuleType

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import (
    ONE,
    ZERO,
    binary,
    const,
    is_harmless,
    load,
    negation,
    select,
    store,
)

_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "/",
    ast.Mod: "%",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_NAMED_OPERATORS = {"mulhi": "*hi", "mulsat": "*sat", "shr": ">>>", "below": "<u"}
_INTRINSICS = {*_NAMED_OPERATORS, "min", "max", "abs", "int", "bool", "copy", "fault"}


class SubsetError(Exception):
    """A kernel module uses Python that is outside the subset."""


def compile_module(module: ModuleType, constants: Mapping[str, int]) -> dict[str, ir.Function]:
    """The module's top-level functions, but for those marked `@generated`."""
    return dict(OnDemand([module], constants))


class OnDemand(Mapping[str, ir.Function]):
    """The same for several modules. Each function is compiled when it is first looked up."""

    def __init__(self, modules: Sequence[ModuleType], constants: Mapping[str, int]) -> None:
        self._constants = constants
        self._done: dict[str, ir.Function] = {}
        self._sources = {
            definition.name: (module, definition)
            for module in modules
            for definition in _definitions(module)
            if not _is_marked(definition, "generated")
        }

    def __getitem__(self, name: str) -> ir.Function:
        if name not in self._done:
            module, definition = self._sources[name]
            self._done[name] = _Compiler(module, self._constants, definition).function()
        return self._done[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._sources)

    def __len__(self) -> int:
        return len(self._sources)


@functools.cache
def _definitions(module: ModuleType) -> list[ast.FunctionDef]:
    tree = ast.parse(inspect.getsource(module))
    return [node for node in tree.body if isinstance(node, ast.FunctionDef)]


def _is_marked(definition: ast.FunctionDef, mark: str) -> bool:
    return any(isinstance(d, ast.Name) and d.id == mark for d in definition.decorator_list)


class _Compiler:
    def __init__(
        self, module: ModuleType, constants: Mapping[str, int], definition: ast.FunctionDef
    ) -> None:
        self.module = module
        self.constants = constants
        self.definition = definition
        self.names = {p.arg: ir.Local(i) for i, p in enumerate(definition.args.args)}
        self.locals = len(self.names)
        self.labels = 0
        self.loops: list[tuple[int, int]] = []  # the labels for `break` and `continue`
        self.out: list[ir.Stmt] = []

    def function(self) -> ir.Function:
        node, given = self.definition, self.definition.args
        if given.defaults or given.kwonlyargs or given.posonlyargs or given.vararg or given.kwarg:
            raise self.error(node, "only plain parameters are in the subset")
        body = self.block(node.body)
        is_driver = _is_marked(node, "driver")
        return ir.Function(node.name, len(given.args), self.locals, body, is_driver)

    def error(self, node: ast.stmt | ast.expr, problem: str = "not in the subset") -> SubsetError:
        source = ast.unparse(node).splitlines()[0]
        return SubsetError(f"{self.module.__file__}:{node.lineno}: {problem}: {source}")

    def label(self) -> int:
        self.labels += 1
        return self.labels

    def temporary(self) -> ir.Local:
        self.locals += 1
        return ir.Local(self.locals - 1)

    def hold(self, value: ir.Expr) -> ir.Expr:
        """The value as it is now, whatever is assigned or stored later."""
        if isinstance(value, ir.Const):
            return value
        local = self.temporary()
        self.out.append(ir.Set(local.index, value))
        return local

    def simple(self, value: ir.Expr) -> ir.Expr:
        return value if isinstance(value, ir.Local) else self.hold(value)

    @contextmanager
    def nested(self) -> Iterator[list[ir.Stmt]]:
        outer, self.out = self.out, []
        yield self.out
        self.out = outer

    def block(self, statements: Sequence[ast.stmt]) -> list[ir.Stmt]:
        with self.nested() as body:
            for statement in statements:
                self.statement(statement)
        return body

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.Expr(value):
                self.value(value)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(items)) if len(targets) == len(items):
                held = [self.hold(self.value(item)) for item in items]
                for target, item in zip(targets, held, strict=True):
                    self.assign(target, item)
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.value(value))
            case ast.Assign(targets, value):
                shared = self.hold(self.value(value))
                for target in targets:
                    self.assign(target, shared)
            case ast.AugAssign(ast.Subscript(ast.Name("M"), index), op, value):
                address = self.simple(self.value(index))
                old, change = self.after([load(address)], value)
                self.out.append(store(address, 0, binary(self.operator(node, op), old, change)))
            case ast.AugAssign(target, op, value):
                self.assign(target, binary(self.operator(node, op), *self.values([target, value])))
            case ast.If():
                self.conditional(node)
            case ast.While(test, body, []):
                with self.loop(body) as leave:
                    self.jump(test, False, leave)
            case ast.For(target, ast.Call(ast.Name("range"), [_, *_] as limits, []), body, []):
                self.counted(target, limits, body)
            case ast.Break():
                self.out.append(ir.Break(self.loops[-1][0]))
            case ast.Continue():
                self.out.append(ir.Break(self.loops[-1][1]))
            case ast.Return(result):
                returned = self.value(result) if result else ZERO
                self.out.append(ir.Return(returned))
            case _:
                raise self.error(node)

    def assign(self, target: ast.expr, value: ir.Expr) -> None:
        match target:
            case ast.Name(name):
                if name not in self.names:
                    self.names[name] = self.temporary()
                self.out.append(ir.Set(self.names[name].index, value))
            case ast.Subscript(ast.Name("M"), index):
                value, address = self.after([value], index)
                self.out.append(store(address, 0, value))
            case _:
                raise self.error(target)

    def conditional(self, node: ast.If) -> None:
        done, failed = self.label(), self.label()
        with self.nested() as tests:
            known = self.jump(node.test, False, failed)
        then = self.block(node.body) if known is not True else []
        otherwise = self.block(node.orelse) if known is not False else []
        match tests:
            case [ir.If(condition, [ir.Break(label)], [])] if label == failed:
                self.out.append(ir.If(negation(condition), then, otherwise))
            case [] | [ir.Break()]:
                self.out += then + otherwise
            case _ if otherwise:
                attempt = ir.Block(failed, [*tests, *then, ir.Break(done)])
                self.out.append(ir.Block(done, [attempt, *otherwise]))
            case _:
                self.out.append(ir.Block(failed, tests + then))

    @contextmanager
    def loop(self, body: list[ast.stmt], step: Sequence[ir.Stmt] = ()) -> Iterator[int]:
        """The caller writes the head of each round, given the label that leaves the loop."""
        leave, again = self.label(), self.label()
        with self.nested() as head:
            yield leave
        self.loops.append((leave, again))
        self.out.append(ir.Loop(leave, [*head, ir.Block(again, self.block(body)), *step]))
        self.loops.pop()

    def counted(self, target: ast.expr, limits: list[ast.expr], body: list[ast.stmt]) -> None:
        given = self.values(limits)
        start, stop, step = (ZERO, given[0], ONE) if len(given) == 1 else (*given, ONE)[:3]
        if not isinstance(step, ir.Const) or step.value == 0:
            raise self.error(limits[-1], "the step must be a constant other than 0")
        counter, stop = self.temporary(), self.hold(stop)
        self.out.append(ir.Set(counter.index, start))
        with self.loop(body, [ir.Set(counter.index, binary("+", counter, step))]) as leave:
            is_over = binary(">=" if step.value > 0 else "<=", counter, stop)
            self.out.append(ir.If(is_over, [ir.Break(leave)]))
            self.assign(target, counter)

    def jump(self, node: ast.expr, when: bool, label: int) -> bool | None:
        """Breaks to `label` if the truth of `node` is `when`. Says whether it does, if known."""
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return self.jump(operand, not when, label)
            case ast.BoolOp(op, operands) if isinstance(op, ast.Or) == when:
                known: bool | None = False
                for operand in operands:
                    jumps = self.jump(operand, when, label)
                    if jumps:
                        return True
                    if jumps is None:
                        known = None
                return known
            case ast.BoolOp():
                skip = self.label()
                with self.nested() as tests:
                    skips = self.jump(node, not when, skip)
                self.out.append(ir.Block(skip, [*tests, ir.Break(label)]))
                return None if skips is None else not skips
        value = self.value(node)
        if not isinstance(value, ir.Const):
            self.out.append(ir.If(value if when else negation(value), [ir.Break(label)]))
            return None
        if bool(value.value) == when:
            self.out.append(ir.Break(label))
        return bool(value.value) == when

    def operator(self, node: ast.stmt | ast.expr, op: ast.AST) -> str:
        if type(op) not in _OPERATORS:
            raise self.error(node)
        return _OPERATORS[type(op)]

    def values(self, nodes: Sequence[ast.expr]) -> list[ir.Expr]:
        results: list[ir.Expr] = []
        for node in nodes:
            results = self.after(results, node)
        return results

    def after(self, earlier: list[ir.Expr], node: ast.expr) -> list[ir.Expr]:
        """Adds a value to earlier ones, which must not see what its calls do to memory."""
        with self.nested() as hoisted:
            value = self.value(node)
        if hoisted:
            earlier = [self.simple(e) for e in earlier]
        self.out += hoisted
        return [*earlier, value]

    def value(self, node: ast.expr) -> ir.Expr:
        match node:
            case ast.Constant(int(number)):
                return const(number)
            case ast.Name(name) if name in self.names:
                return self.names[name]
            case ast.Name() | ast.Attribute():
                found = self.lookup(node)
                if not isinstance(found, int):
                    raise self.error(node, "neither an assigned local nor an integer constant")
                return const(found)
            case ast.Subscript(ast.Name("M"), index):
                return load(self.value(index))
            case ast.BinOp(left, op, right):
                return binary(self.operator(node, op), *self.values([left, right]))
            case ast.UnaryOp(ast.USub(), operand):
                return binary("-", ZERO, self.value(operand))
            case ast.UnaryOp(ast.Invert(), operand):
                return binary("^", self.value(operand), ir.Const(-1))
            case ast.UnaryOp(ast.Not(), operand):
                return negation(self.value(operand))
            case ast.Compare(left, ops, rest):
                return self.comparison(self.value(left), list(zip(ops, rest, strict=True)))
            case ast.BoolOp(op, [first, *rest]):
                head = self.simple(self.value(first))
                tail = ast.BoolOp(op, rest) if len(rest) > 1 else rest[0]
                if isinstance(op, ast.And):
                    return self.choice(head, tail, ZERO)
                return self.choice(head, head, tail)
            case ast.IfExp(test, then, otherwise):
                return self.choice(self.value(test), then, otherwise)
            case ast.Call(ast.Name(name), arguments, []):
                return self.call(node, name, arguments)
        raise self.error(node)

    def lookup(self, node: ast.expr) -> object:
        match node:
            case ast.Attribute(ast.Name("L"), name):
                if name not in self.constants:
                    raise self.error(node, "no such link constant")
                return self.constants[name]
            case ast.Attribute(owner, name):
                return getattr(self.lookup(owner), name, None)
            case ast.Name(name):
                return getattr(self.module, name, None)
        return None

    def comparison(self, left: ir.Expr, links: list[tuple[ast.cmpop, ast.expr]]) -> ir.Expr:
        (op, node), *rest = links
        left, right = self.after([left], node)
        if not rest:
            return binary(self.operator(node, op), left, right)
        right = self.simple(right)
        holds = binary(self.operator(node, op), left, right)
        with self.nested() as hoisted:
            others = self.comparison(right, rest)
        if not hoisted and is_harmless(others):
            return binary("&", holds, others)
        return self.merge(holds, (hoisted, others), ([], ZERO))

    def choice(self, test: ir.Expr, *arms: ast.expr | ir.Expr) -> ir.Expr:
        if isinstance(test, ir.Const):
            taken = arms[0 if test.value else 1]
            return self.value(taken) if isinstance(taken, ast.expr) else taken
        compiled = []
        for arm in arms:
            with self.nested() as hoisted:
                compiled.append((hoisted, self.value(arm) if isinstance(arm, ast.expr) else arm))
        return self.merge(test, *compiled)

    def merge(self, test: ir.Expr, *arms: tuple[list[ir.Stmt], ir.Expr]) -> ir.Expr:
        if all(not hoisted and is_harmless(value) for hoisted, value in arms):
            return select(test, *(value for _, value in arms))
        result = self.temporary()
        then, otherwise = ([*hoisted, ir.Set(result.index, value)] for hoisted, value in arms)
        self.out.append(ir.If(test, then, otherwise))
        return result

    def call(self, node: ast.expr, name: str, arguments: list[ast.expr]) -> ir.Expr:
        if name == "emit":
            with self.nested() as prelude:
                channel, site, *told = self.values(arguments)
            if not isinstance(channel, ir.Const) or not isinstance(site, ir.Const):
                raise self.error(node, "the channel and the site must be constants")
            self.out.append(ir.Emit(channel.value, site.value, told, prelude))
            return ZERO
        values = self.values(arguments)
        match name, values:
            case _, [a, b] if name in _NAMED_OPERATORS:
                return binary(_NAMED_OPERATORS[name], a, b)
            case "min" | "max", [best, *others] if others:
                for other in others:
                    a, b = self.simple(best), self.simple(other)
                    best = select(binary("<" if name == "min" else ">", a, b), a, b)
                return best
            case "abs", [a]:
                a = self.simple(a)
                return select(binary("<", a, ZERO), binary("-", ZERO, a), a)
            case "int", [a]:
                return a
            case "bool", [a]:
                return binary("!=", a, ZERO)
            case "copy", [target, source, count]:
                self.out.append(ir.Copy(target, source, count))
            case "fault", [site, value]:
                self.out.append(ir.Fault(site, value))
            case "pause", []:
                self.out.append(ir.Pause())
            case "halt", []:
                self.out.append(ir.Halt())
            case _ if name in _INTRINSICS:
                raise self.error(node, "wrong number of arguments")
            case _:
                result = self.temporary()
                self.out.append(ir.Call(result.index, name, values))
                return result
        return ZERO
