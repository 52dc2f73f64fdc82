import importlib
import itertools

import pytest
import sample_kernel
from programs import DATA, END, OVERFLOW, STACK, linked

from rulesdsl.compiler.ir.subset import SubsetError, compile_module
from rulesdsl.runtime.machines.interpreter import Interpreter
from rulesdsl.runtime.machines.machine import Trap
from rulesdsl.runtime.machines.wasmtime import WasmMachine

FUNCTIONS = compile_module(sample_kernel, vars(sample_kernel.L))
MODULE = linked(FUNCTIONS, list(FUNCTIONS))
on_both = pytest.mark.parametrize("executor", [Interpreter, WasmMachine])


@on_both
@pytest.mark.parametrize("name", ["order", "logic", "loops"])
def test_code_means_what_it_means_in_python(executor, name, monkeypatch):
    machine = executor(MODULE)
    for a, b in itertools.product(range(-2, 5), repeat=2):
        words = [0] * DATA + [1, 2, 3, 4] + [0] * (END - DATA - 4)
        machine.write(DATA, words[DATA:STACK])
        monkeypatch.setattr(sample_kernel, "M", words)
        assert machine.call(name, a, b) == getattr(sample_kernel, name)(a, b)
        assert list(machine.read(DATA, STACK - DATA)) == words[DATA:STACK]


@on_both
def test_intrinsics_and_wrapping(executor):
    machine = executor(MODULE)
    machine.write(DATA, [1, 2, 3, 4])
    assert machine.call("arithmetic", -2_000_000_001, 4) == 0x3C6EF372
    assert list(machine.read(DATA, 10)) == [1, 1, 2, 3, 2, -(2**31), 8, 1, -500_000_000, -1]


@on_both
def test_a_driver_sees_pauses_and_halts_and_resumes_recursion(executor):
    assert executor(MODULE).call("drive", 10) == 1055
    assert executor(MODULE).call("drive", 103) == -3


@on_both
def test_faults_and_a_full_frame_stack_trap(executor):
    for depth, wanted in [(-4, (7, -4)), (99, (OVERFLOW, 0))]:
        with pytest.raises(Trap) as caught:
            executor(linked(FUNCTIONS, ["drive"], stack_limit=STACK + 50)).call("drive", depth)
        assert (caught.value.site, caught.value.value) == wanted


def test_emit_tells_a_listener():
    heard = []
    Interpreter(MODULE, {1: lambda *told: heard.append(told)}, [DATA]).call("drive", 2)
    assert heard == [(5, (2, 0)), (5, (1, 0))]


def test_generated_declarations_are_left_to_the_compiler():
    assert "supplied" not in FUNCTIONS


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("return [a]", "not in the subset"),
        ("return a / 2", "not in the subset"),
        ("return L.nothing", "no such link constant"),
        ("return b", "neither an assigned local"),
        ("return shr(a)", "wrong number of arguments"),
        ("emit(1, a)", "must be constants"),
        ("for i in range(0, 9, a): pass", "step must be a constant"),
    ],
)
def test_code_outside_the_subset_is_refused_with_its_line(line, problem, tmp_path, monkeypatch):
    (tmp_path / f"{tmp_path.name}.py").write_text(f"def f(a):\n    {line}\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(SubsetError, match=rf"\.py:2: .*{problem}"):
        compile_module(importlib.import_module(tmp_path.name), {})
