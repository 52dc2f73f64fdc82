"""Runs under any version of rulesdsl, through its public API alone, and prints one figure.

`probe.py steps PACK SECONDS` gives the steps a second of a Python loop.
`probe.py told PACK` gives a hash of a random game's moves, views, logs and traces.
"""

import hashlib
import random
import sys
import time

import rulesdsl


def steps(game, seconds):
    chance, made, start = random.Random(1), 0, None
    while start is None or time.process_time() - start < seconds:
        state = game.new(seed=chance.getrandbits(32))
        while not state.over:
            state.apply(chance.choice(state.legal_moves()))
            made += start is not None
        start = start or time.process_time()
    return made / (time.process_time() - start)


def told(game):
    state, chance, digest = game.new(seed=1), random.Random(1), hashlib.sha256()
    seats = [*range(state.players), None]
    while not state.over:
        state.apply(chance.choice(state.legal_moves()))
        if chance.random() < 0.2:
            digest.update(repr([state.view(seat) for seat in seats]).encode())
    logs = [[(str(line), line.rule) for line in state.log(n, trace=True)] for n in seats]
    digest.update(repr((state.history, logs)).encode())
    return digest.hexdigest()


if __name__ == "__main__":
    loaded = rulesdsl.load(sys.argv[2])
    print(steps(loaded, float(sys.argv[3])) if sys.argv[1] == "steps" else told(loaded))
