"""Random IR programs that always end, and a plain evaluator to judge the real executors by."""

import random
from collections import defaultdict

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ADDRESS_MASK, OPERATORS
from rulesdsl.compiler.ir.link import link

MODE, SP, DATA, STACK, CONSTANTS, END, SIZE = 0, 1, 8, 48, 600, 616, 700
OVERFLOW = 99
NUMBERS = [0, 0, 1, 1, 2, 3, 5, 7, 8, 31, 32, -1, -2, 2**30, 2**30 + 3, 2**31 - 1, -(2**31), 65536]
COMPARE = ["==", "!=", "<", "<=", ">", ">=", "<u"]
LOCALS = 5


def linked(functions, exports, memory=None, stack_limit=CONSTANTS, **options):
    memory = list(memory or [0] * END)
    memory[SP] = STACK
    return link(
        functions,
        exports,
        memory,
        SIZE,
        constants_from=CONSTANTS,
        mode=MODE,
        sp=SP,
        stack_limit=stack_limit,
        overflow_site=OVERFLOW,
        **options,
    )


class Generator:
    """Function `f0` is the root, and each function calls only later ones."""

    def __init__(self, seed):
        self.random = r = random.Random(seed)
        self.arities = [r.randrange(4) for _ in range(r.randint(1, 5))]
        self.pause_rate = r.choice([0, 0.3, 1])
        self.memory = [0] * END
        for at in [*range(DATA, STACK), *range(CONSTANTS, END)]:
            self.memory[at] = r.choice(NUMBERS[:9] if seed % 2 else NUMBERS)
        self.arguments = [r.choice(NUMBERS) for _ in range(self.arities[0])]
        self.functions = {f"f{n}": self.function(n) for n in range(len(self.arities))}

    def function(self, number):
        self.number, self.locals, self.labels, self.readable = number, LOCALS, 0, []
        body = self.block(3, [], self.random.randint(2, 7))
        if number == 0:
            body += [ir.Store(ir.Const(DATA + 32), i, ir.Local(i)) for i in range(LOCALS)]
        body.append(ir.Return(self.value(1)))
        return ir.Function(f"f{number}", self.arities[number], self.locals, body)

    def address(self, base, depth):
        r = self.random
        if r.random() < 0.5:
            return ir.Const(r.randrange(8) + r.choice([0, 2**30])), base + r.randrange(8)
        index = ir.Binary("&", self.value(depth), ir.Const(7))
        addend = r.choice([0, 3, 2**30, base, base + 2**30])
        return ir.Binary("+", index, ir.Const(addend)), r.randrange(4) + base * (
            addend & ADDRESS_MASK != base
        )

    def local(self):
        return ir.Local(self.random.choice([*range(LOCALS), *self.readable * 2]))

    def value(self, depth):
        r = self.random
        roll = r.random()
        if depth <= 0 or roll < 0.25:
            return self.local() if r.random() < 0.6 else ir.Const(r.choice(NUMBERS))
        if roll < 0.45:
            return ir.Load(*self.address(r.choice([DATA, DATA, DATA + 16, CONSTANTS]), depth - 1))
        if roll < 0.52:
            return ir.Select(self.test(), self.value(depth - 1), self.value(depth - 1))
        op = r.choice([*OPERATORS, "+", "+", "-", "&"])
        if op in "/%":
            return ir.Binary(op, self.value(depth - 1), ir.Const(r.choice([1, 2, 3, 7, -2])))
        return ir.Binary(op, self.value(depth - 1), self.value(depth - 1))

    def test(self):
        r = self.random
        if r.random() < 0.3:
            return self.value(2)
        return ir.Binary(r.choice(COMPARE), self.value(r.randrange(2)), self.value(0))

    def block(self, depth, labels, count=None):
        body = []
        for _ in range(self.random.randrange(4) if count is None else count):
            body += self.statement(depth, labels)
        return body

    def statement(self, depth, labels):
        r = self.random
        roll = r.random() * (1 if depth else 0.7)
        if roll < 0.22:
            return [ir.Set(r.randrange(LOCALS), self.value(r.randrange(3)))]
        if roll < 0.38:
            return [ir.Store(*self.address(r.choice([DATA, DATA + 16]), 1), self.value(2))]
        if roll < 0.48:
            return self.call(r.choice([None, *range(LOCALS)]))
        if roll < 0.50:
            return self.flagged(depth, labels)
        if roll < 0.54:
            return [ir.Pause()] if r.random() < self.pause_rate else []
        if roll < 0.56:
            places = (ir.Const(DATA + r.randrange(16)) for _ in range(2))
            return [ir.Copy(*places, ir.Binary("&", self.value(1), ir.Const(15)))]
        if roll < 0.60:
            self.locals += 1
            told = ir.Local(self.locals - 1)
            prelude = [ir.Set(told.index, self.value(2))]
            return [ir.Emit(1, r.randrange(9), [told, self.value(1)], prelude)]
        if roll < 0.70:
            ways = [ir.Return(self.value(1)), *map(ir.Break, labels * 3)]
            if r.random() < 0.2:
                ways = [ir.Halt(), ir.Fault(ir.Const(r.randrange(9)), self.value(1))]
            return [ir.If(self.test(), [*self.block(0, labels, r.randrange(2)), r.choice(ways)])]
        if roll < 0.84:
            return [ir.If(self.test(), *(self.block(depth - 1, labels) for _ in range(2)))]
        self.labels += 1
        label = self.labels
        if roll < 0.90:
            return [ir.Block(label, self.block(depth - 1, [*labels, label]))]
        return self.loop(label, depth, labels)

    def flagged(self, depth, labels):
        """Sets a local on two paths, copies it and tests the copy, as `and` and `or` do."""
        r, body, test = self.random, [], self.test()
        for _ in range(r.randint(1, 3)):
            flag, other = r.sample(range(LOCALS), 2)
            ends = ([ir.Set(flag, r.choice([ir.Const(n), self.value(0)]))] for n in (0, 1))
            arms = (self.block(0, labels, r.randrange(2) if depth else 0) + end for end in ends)
            body += [ir.If(test, *arms), ir.Set(other, ir.Local(flag))]
            test = ir.Local(other)
        return [*body, ir.Store(*self.address(DATA, 0), test)]

    def call(self, result):
        if self.number + 1 == len(self.arities):
            return []
        callee = self.random.randrange(self.number + 1, len(self.arities))
        return [ir.Call(result, f"f{callee}", [self.value(1) for _ in range(self.arities[callee])])]

    def loop(self, label, depth, labels):
        r = self.random
        counter = ir.Local(self.locals)
        self.locals += 1
        stop = r.choice([ir.Const(r.randrange(4)), ir.Binary("&", self.value(1), ir.Const(3))])
        start, step, op = r.choice([(0, 1, ">="), (-1, 1, ">"), (3, -1, "<="), (0, 2, ">=")])
        self.readable.append(counter.index)
        body = self.block(depth - 1, [*labels, label], r.randint(1, 3))
        self.readable.pop()
        advance = ir.Set(counter.index, ir.Binary("+", counter, ir.Const(step)))
        if r.random() < 0.2:
            advance = ir.If(ir.Const(1), [advance])  # The loop no longer looks like a count.
        body.insert(r.choice([0, len(body), len(body)]), advance)
        leave = ir.If(ir.Binary(op, counter, stop), [ir.Break(label)])
        return [ir.Set(counter.index, ir.Const(start)), ir.Loop(label, [leave, *body])]


class Stop(Exception):
    pass


class Oracle:
    """Walks unlinked code. A pause or an emit calls the same host code as for a real executor."""

    def __init__(self, functions, memory):
        self.functions, self.words, self.log = functions, list(memory), []

    def get(self, address):
        return self.words[address]

    def set(self, address, value):
        self.words[address] = value

    def value(self, e, v):
        match e:
            case ir.Const(number):
                return number
            case ir.Local(index):
                return v[index]
            case ir.Load(address, offset):
                return self.words[(self.value(address, v) & ADDRESS_MASK) + offset]
            case ir.Binary(op, left, right):
                return OPERATORS[op](self.value(left, v), self.value(right, v))
        return self.value(e.then if self.value(e.condition, v) else e.otherwise, v)

    def call(self, name, *arguments):
        v = defaultdict(int, enumerate(arguments))
        self.run(self.functions[name].body, v)
        return v["result"]

    def run(self, body, v):
        for s in body:
            signal = None
            match s:
                case ir.Set(local, e):
                    v[local] = self.value(e, v)
                case ir.Store(address, offset, e):
                    self.set((self.value(address, v) & ADDRESS_MASK) + offset, self.value(e, v))
                case ir.Copy():
                    to, at, n = (self.value(e, v) for e in (s.target, s.source, s.count))
                    self.words[to : to + n] = self.words[at : at + n]
                case ir.If(condition, then, otherwise):
                    signal = self.run(then if self.value(condition, v) else otherwise, v)
                case ir.Block(label, inner) | ir.Loop(label, inner):
                    while (signal := self.run(inner, v)) is None and isinstance(s, ir.Loop):
                        pass
                    signal = None if signal == label else signal
                case ir.Break(label):
                    signal = label
                case ir.Call(result, name, arguments):
                    v[result] = self.call(name, *(self.value(e, v) for e in arguments))
                case ir.Return(e):
                    v["result"], signal = self.value(e, v), "return"
                case ir.Fault(site, e):
                    raise Stop("fault", self.value(site, v), self.value(e, v))
                case ir.Emit(_, site, arguments, prelude):
                    self.run(prelude, v)
                    self.log.append(("emit", site, tuple(self.value(e, v) for e in arguments)))
                case ir.Pause():
                    self.log.append(("pause", self.words[DATA:STACK]))
                    meddle(self)
                case ir.Halt():
                    raise Stop("halt")
            if signal is not None:
                return signal
        return None


def meddle(machine):
    """What the host does during a pause, which the code after it must see."""
    for at in range(DATA, DATA + 32, 3):
        machine.set(at, machine.get(at) ^ 5)
