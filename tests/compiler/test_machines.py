"""The promises that both executors make, and the interpreter's listeners."""

import itertools
import pickle
from array import array

import pytest
from programs import NUMBERS

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import OPERATORS
from rulesdsl.runtime.machines.interpreter import Interpreter
from rulesdsl.runtime.machines.machine import MachineError, Trap
from rulesdsl.runtime.machines.wasmtime import WasmMachine, WasmProgram, available

A, B = ir.Local(0), ir.Local(1)
SIZE = 4_000_000
on_both = pytest.mark.parametrize("executor", [Interpreter, WasmMachine])


def module(**bodies):
    functions = {name: ir.Function(name, 2, 3, body) for name, body in bodies.items()}
    return ir.Module(functions, list(functions), [10, 11, 12, 13], SIZE)


BASICS = module(
    load=[ir.Return(ir.Load(A, 1))],
    load_back=[ir.Return(ir.Load(A, -2))],
    store=[ir.Store(A, 1, B)],
    copy=[ir.Copy(A, B, ir.Const(3))],
    fault=[ir.Store(ir.Const(0), 0, B), ir.Fault(A, B)],
    endless=[ir.Call(None, "endless", [A, B])],
    divide=[ir.Return(ir.Binary("/", A, B))],
)


def test_wasmtime_is_available():
    assert available()


@pytest.mark.parametrize(
    ("a", "op", "b", "result"),
    [
        (2**31 - 1, "+", 1, -(2**31)),
        (65536, "*", 65536, 0),
        (65536, "*sat", 65536, 2**31 - 1),
        (-65536, "*sat", 65536, -(2**31)),
        (-1, "*hi", -1, -2),
        (-7, "/", 2, -3),
        (-7, "%", 2, -1),
        (7, "%", -2, 1),
        (1, "<<", 33, 2),
        (-8, ">>", 1, -4),
        (-8, ">>>", 28, 15),
        (1, "<u", -1, 1),
    ],
)
def test_operators_have_their_stated_meaning(a, op, b, result):
    assert OPERATORS[op](a, b) == result


@on_both
def test_every_operator_at_the_edges(executor):
    machine = executor(module(**{op: [ir.Return(ir.Binary(op, A, B))] for op in OPERATORS}))
    for op, a, b in itertools.product(OPERATORS, set(NUMBERS), set(NUMBERS)):
        if op not in ("/", "%") or b not in (0, -1):
            assert machine.call(op, a, b) == OPERATORS[op](a, b), (a, op, b)


@on_both
def test_memory(executor):
    machine = executor(BASICS)
    assert machine.call("load", 2**30 + 1, 0) == machine.call("load_back", 4, 0) == 12
    assert machine.call("load", SIZE - 2, 0) == 0
    machine.call("store", 100_000, 2**32 - 5)
    machine.set(100_000, 2**31)
    assert machine.read(100_000, 3) == array("i", [-(2**31), -5, 0])
    machine.write(4, [14])
    machine.call("copy", 2, 1)
    machine.call("copy", 2**30, 2**30 + 1)
    assert list(machine.read(0, 6)) == [11, 11, 12, 12, 13, 0]


@on_both
def test_a_machine_goes_on_after_a_trap(executor):
    machine = executor(BASICS)
    with pytest.raises(Trap) as caught:
        machine.call("fault", 0, -9)
    trap = pickle.loads(pickle.dumps(caught.value))
    assert (trap.site, trap.value, machine.get(0)) == (0, -9, -9)
    with pytest.raises(MachineError, match="divide by zero"):
        machine.call("divide", 1, 0)
    assert machine.call("divide", 9, 2) == 4


@on_both
@pytest.mark.parametrize(
    ("action", "problem"),
    [
        (lambda m: m.call("load", -2, 0), "out of bounds"),
        (lambda m: m.call("load_back", 0, 0), "out of bounds"),
        (lambda m: m.call("store", 2 * SIZE, 0), "out of bounds"),
        (lambda m: m.call("copy", 0, 2 * SIZE), "out of bounds"),
        (lambda m: m.call("endless", 0, 0), "stack exhausted"),
        (lambda m: m.call("missing"), "not exported"),
        (lambda m: m.call("load", 1), "takes 2 arguments"),
        (lambda m: m.get(-1), "out of bounds"),
        (lambda m: m.read(SIZE - 1, 2), "out of bounds"),
        (lambda m: m.write(SIZE, [1]), "out of bounds"),
    ],
)
def test_broken_code_is_an_internal_error(executor, action, problem):
    with pytest.raises(MachineError, match=problem):
        action(executor(BASICS))


def test_machines_of_one_program_have_their_own_memories():
    program = WasmProgram(BASICS)
    one, other = WasmMachine(program), WasmMachine(program)
    one.set(0, 5)
    assert (one.get(0), other.get(0)) == (5, 10)


def test_a_prelude_runs_only_for_a_listener_and_its_fault_is_swallowed():
    prelude = [
        ir.Store(ir.Const(0), 0, ir.Const(77)),
        ir.Store(ir.Const(1), 0, ir.Const(88)),
        ir.If(A, [ir.Fault(A, B)]),
    ]
    code = module(f=[ir.Emit(3, 4, [ir.Load(ir.Const(0)), B], prelude)])
    heard = []
    machine = Interpreter(code, {3: lambda *told: heard.append((*told, machine.get(0)))}, [0])
    machine.call("f", 0, 6)
    machine.call("f", 1, 6)
    assert heard == [(4, (77, 6), 10), (4, (), 10)]
    assert machine.get(1) == 88
    for deaf in (Interpreter(code, {2: heard.append}), WasmMachine(code)):
        deaf.call("f", 1, 6)
        assert deaf.get(1) == 11
