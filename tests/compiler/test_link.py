"""What the linker refuses, what frames hold, and what the optimiser must achieve."""

import importlib
import itertools
import random
import textwrap

import pytest
from programs import CONSTANTS, DATA, END, MODE, NUMBERS, SP, STACK, linked

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import OPERATORS, wrap
from rulesdsl.compiler.ir.facts import Fact, Ranges
from rulesdsl.compiler.ir.link import for_speed, link
from rulesdsl.compiler.ir.subset import compile_module
from rulesdsl.compiler.ir.suspend import Mode
from rulesdsl.compiler.ir.text import listing
from rulesdsl.compiler.ir.walk import LinkError
from rulesdsl.runtime.machines.interpreter import Interpreter
from rulesdsl.runtime.machines.wasmtime import WasmMachine

A, B = ir.Local(0), ir.Local(1)


@pytest.fixture
def build(tmp_path, monkeypatch):
    def build(source):
        (tmp_path / f"{tmp_path.name}.py").write_text(textwrap.dedent(source))
        monkeypatch.syspath_prepend(tmp_path)
        constants = {"data": DATA, "table": CONSTANTS}
        functions = compile_module(importlib.import_module(tmp_path.name), constants)
        return linked(functions, ["f"], [0] * CONSTANTS + list(range(1, 1 + END - CONSTANTS)))

    return build


def fastest(module):
    return "\n".join(map(listing, for_speed(module).functions.values()))


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("def g(): pass", "exported but not defined: f"),
        ("def f(): g()", "f calls g, which is not defined"),
        ("def f(): f(1)", "f passes 1 arguments to f, which takes 0"),
        ("driver = id\n@driver\ndef f(): pause()", "f is a driver"),
    ],
)
def test_functions_that_do_not_fit_are_refused(build, source, problem):
    with pytest.raises(LinkError, match=problem):
        build(source)


def test_a_frame_holds_the_live_locals_as_plain_values_that_the_host_may_exchange(build):
    module = build(
        """
        def f(dead, thing, told):
            M[L.data] = dead
            if thing < 2**30 + 5:
                pause()
                emit(1, 0, told)
                return thing < 2**30 + 5
    """.replace("2**30", "(1 << 30)")
    )
    machine = Interpreter(module)
    machine.call("f", 7, 2**30 + 1, 9)
    assert list(machine.read(STACK, machine.get(SP) - STACK)) == [2**30 + 1, 9, 1]
    machine.set(STACK, 2**30 + 8)
    machine.set(MODE, Mode.RESUMING)
    assert machine.call("f", 0, 0, 0) == 0


def test_a_loop_over_a_constant_table_becomes_its_answer(build):
    module = build("""
        def item(i):
            return M[L.table + i]
        def unused():
            return 1
        def f():
            total = 0
            for i in range(4):
                total += item(i)
            return total
    """)
    assert "unused" not in module.functions
    assert fastest(module) == "function f():\n return 10"


def test_checks_that_ranges_settle_are_dropped(build):
    module = build("""
        def f(n, thing):
            if not thing:
                return 0
            for i in range(n & 7):
                product = mulsat(M[L.table + i], i)
                if i < 0 or product > 1000 or thing == 0:
                    fault(1, 0)
                M[L.data] += product
    """)
    assert "fault" not in fastest(module)
    assert "*sat" not in fastest(module)


def test_a_result_that_is_only_tested_becomes_a_branch(build):
    module = build("""
        def is_good(a):
            if M[a]:
                return 1
            return 0
        def f(a):
            if is_good(a):
                M[L.data] = 5
    """)
    assert fastest(module).count("if ") == 1


def test_what_a_listener_stores_is_seen(build):
    module = build("""
        def f():
            M[L.data] = 1
            emit(1, 0)
            return M[L.data]
    """)
    machine = Interpreter(module, {1: lambda *_: machine.set(DATA, 2)})
    assert machine.call("f") == 2


@pytest.mark.parametrize("executor", [Interpreter, WasmMachine])
def test_long_and_deep_code(executor):
    step = ir.Set(1, ir.Binary("^", ir.Binary("*", B, ir.Const(3)), A))
    body = [ir.Pause()]
    for depth in range(400):
        body = [ir.If(ir.Binary("==", A, ir.Const(depth)), [ir.Return(A)], body)]
    function = ir.Function("f", 1, 2, [*[step] * 3000, *body, ir.Return(B)])
    machine = executor(linked({"f": function}, ["f"]))
    assert machine.call("f", 0) == 0
    machine.call("f", 1000)
    machine.set(MODE, Mode.RESUMING)
    wanted = 0
    for _ in range(3000):
        wanted = wrap(wanted * 3) ^ 1000
    assert machine.call("f", 0) == wanted


@pytest.mark.parametrize("executor", [Interpreter, WasmMachine])
def test_a_frame_of_more_locals_than_a_call_takes_arguments(executor):
    count, base = 1200, ir.Const(DATA)
    body = [ir.Set(i, ir.Binary("+", ir.Load(base), ir.Const(i))) for i in range(count)]
    body += [ir.Pause(), *(ir.Store(base, i, ir.Local(i)) for i in range(count))]
    memory = [0, 2000]
    places = {"mode": MODE, "sp": SP, "stack_limit": 4000, "constants_from": 4000}
    functions = {"f": ir.Function("f", 0, count, body)}
    machine = executor(link(functions, ["f"], memory, 4000, overflow_site=0, **places))
    machine.call("f")
    machine.set(MODE, Mode.RESUMING)
    machine.call("f")
    assert list(machine.read(DATA, count)) == list(range(count))


def test_ranges_hold_every_value():
    r, ranges = random.Random(1), Ranges([], 0)
    for op, _ in itertools.product(OPERATORS, range(150)):
        spans = [sorted(r.choices([*NUMBERS, -7, -100], k=2)) for _ in range(2)]
        e = ir.Binary(op, A, B)
        low, high = ranges.of(e, {i: Fact(*span) for i, span in enumerate(spans)})
        for a, b in itertools.product(*([*span, r.randint(*span)] for span in spans)):
            if b == 0 and op in ("/", "%"):
                continue
            result = OPERATORS[op](a, b)
            assert low <= result <= high, (a, op, b)
            facts = {i: Fact(*span) for i, span in enumerate(spans)}
            ranges.assume(e, bool(result), facts)
            for fact, value in zip(facts.values(), (a, b), strict=True):
                assert fact.low <= value <= fact.high, (a, op, b)
                assert value or not fact.is_nonzero
