"""What a machine offers, as a script that gives the same JSON natively and under Pyodide."""

import json

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.runtime.building import game_from
from rulesdsl.runtime.machines.choice import machine_for
from rulesdsl.runtime.machines.machine import MachineError, Trap
from rulesdsl.runtime.saves import PackSource
from rulesdsl.tools.balance.jobs import Player
from rulesdsl.tools.balance.scheduler import Schedule
from rulesdsl.tools.balance.study import Request, Study

A, B = ir.Local(0), ir.Local(1)
MORE_THAN_A_BROWSER_HOLDS = 150


def machine(size):
    bodies = {
        "store": [ir.Store(A, 0, B)],
        "fault": [ir.Fault(A, B)],
        "endless": [ir.Call(None, "endless", [A, B])],
        "divide": [ir.Return(ir.Binary("/", A, B))],
    }
    functions = {name: ir.Function(name, 2, 3, body) for name, body in bodies.items()}
    return machine_for(ir.Module(functions, list(functions), [10, 11], size, too_deep_site=7))


def outcome(act, *arguments):
    try:
        return act(*arguments)
    except Trap as trap:
        return trap.site, trap.value
    except MachineError:
        return "broken"


def basics():
    one = machine(100)
    yield [outcome(one.call, name, 2**32 - 5, 0) for name in ("fault", "endless", "divide", "no")]
    one.write(3, (1, -2))
    one.set(5, 2**31)
    yield one.read(0, 7).tolist(), one.read(9, 0).tolist(), outcome(one.read, 99, 2)


def many():
    """Each is dropped in a cycle, as one with listeners is. None sees another's words."""
    kept = machine(100)
    kept.set(50, 1)
    for number in range(MORE_THAN_A_BROWSER_HOLDS):
        size = 100 + number % 7 * 20_000
        one = machine(size)
        one.itself = one
        yield one.get(0), one.get(50), one.get(size - 1), kept.get(50)
        for address in (0, 50, size - 1):
            one.call("store", address, 9)


def study(files):
    made = Study(game_from([PackSource("a", "a", files)]), Request(games=40))
    schedule, player = Schedule(made.steps(), "wasm"), Player()
    while job := schedule.take(1):
        schedule.give(player.play(job))
    report = made.report()
    return {key: report[key] for key in ("verdict", "advice", "causes", "endings", "games")}


def trial(files):
    found = {"basics": list(basics()), "many": sorted(set(many())), "study": study(files)}
    return json.dumps(found)
