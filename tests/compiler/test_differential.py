"""Generated programs behave alike in a plain evaluator and on both executors, optimised or not."""

import copy

import pytest
from programs import CONSTANTS, DATA, MODE, SP, STACK, Generator, Oracle, Stop, linked, meddle

from rulesdsl.compiler.ir.suspend import Mode
from rulesdsl.runtime.machines.interpreter import Interpreter
from rulesdsl.runtime.machines.machine import Trap
from rulesdsl.runtime.machines.wasmtime import WasmMachine


def expected(program):
    oracle = Oracle(program.functions, program.memory)
    try:
        ending = ("return", oracle.call("f0", *program.arguments))
    except Stop as stop:
        ending = stop.args
    return [*oracle.log, ending, oracle.words[DATA:STACK]]


def observed(machines, log, arguments):
    """Runs to the end, handing the state to the next machine at every pause."""
    machine, states = machines[0], []
    try:
        result = machine.call("f0", *arguments)
        while machine.get(MODE) == Mode.PAUSED:
            log.append(("pause", list(machine.read(DATA, STACK - DATA))))
            states.append(machine.read(0, CONSTANTS))
            machine = machines[len(states) % len(machines)]
            machine.write(0, states[-1])
            meddle(machine)
            machine.set(MODE, Mode.RESUMING)
            result = machine.call("f0", *[12345] * len(arguments))
        log.append(("halt",) if machine.get(MODE) == Mode.HALTED else ("return", result))
    except Trap as trap:
        log.append(("fault", trap.site, trap.value))
    assert machine.get(SP) == STACK
    assert not any(machine.read(STACK, CONSTANTS - STACK))
    log.append(list(machine.read(DATA, STACK - DATA)))
    return states


def check(seed, optimised):
    program = Generator(seed)
    wanted = expected(program)
    module = linked(program.functions, ["f0"], program.memory, optimised=optimised)
    log = []
    listeners = {1: lambda site, told: log.append(("emit", site, told))}
    states = observed([Interpreter(module, listeners)], log, program.arguments)
    assert log == wanted, f"seed {seed}"
    quiet = []
    machines = [WasmMachine(module), Interpreter(module)][: 1 + seed % 2]
    assert observed(machines, quiet, program.arguments) == states, f"seed {seed}"
    assert quiet == [entry for entry in wanted if entry[0] != "emit"], f"seed {seed}"
    return len(states)


@pytest.mark.parametrize(("optimised", "programs"), [(False, 120), (True, 400)])
def test_executors_agree_with_the_plain_evaluator(optimised, programs):
    pauses = sum(check(seed, optimised) for seed in range(programs))
    assert pauses > programs / 8


def test_linking_is_repeatable_and_changes_no_argument():
    for seed in range(20):
        functions = Generator(seed).functions
        before = copy.deepcopy(functions)
        assert linked(functions, ["f0"]) == linked(functions, ["f0"])
        assert functions == before
