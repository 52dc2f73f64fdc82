"""Code in the kernel's subset. `test_subset` also runs it as plain Python, and compares."""

from enum import IntEnum
from types import SimpleNamespace

from rulesdsl.compiler.ir.intrinsics import (
    M,
    below,
    copy,
    driver,
    emit,
    fault,
    generated,
    halt,
    mulhi,
    mulsat,
    pause,
    shr,
)

L = SimpleNamespace(base=8, is_on=1, is_off=0)
GOLDEN = 0x9E3779B9


class Colour(IntEnum):
    RED = 3


def bump(by):
    M[L.base] = M[L.base] * 3 + by
    return M[L.base] & 3


def order(a, b):
    M[L.base + bump(1)] = M[L.base] + bump(a) - M[L.base]
    M[L.base + bump(b)] += bump(2)
    M[L.base + 1], M[L.base + 2] = M[L.base + 2], M[L.base + 1]
    a, b = b, a
    return min(M[L.base], bump(a), b) + max(a, -b) + abs(a - 2) + ~b


def logic(a, b):
    found = (a and bump(1)) + (b or bump(2)) * 4 + (not a) * 16
    if a > 1 and bump(1) or not (b == 2 or bump(3)):
        found += 32
    elif 0 <= a < bump(1) <= b:
        found += 64
    elif L.is_off and L.missing:
        found += L.missing
    else:
        found += Colour.RED if a < b < 3 else bump(a)
    if L.is_on or L.missing:
        found += int(-1 < a < 2) + bool(b)
    return found + (12 // abs(a) if a else M[L.base + b])


def loops(a, b):
    total = i = 0
    for i in range(a, b + 3):
        if i == 1:
            continue
        b -= 1
        for j in range(6, i, -2):
            if j == a:
                break
            total = total * 2 + j
        i += 10
    while a < 4 and bump(a) != 3:
        a += 1
        if a == 2:
            continue
        total += 1
    while True:
        for _ in range(3):
            total += 1
        if total > 7:
            return total + i


def arithmetic(a, b):
    copy(L.base + 1, L.base, 3)
    M[L.base + 4] = mulhi(a, b)
    M[L.base + 5] = mulsat(a, b)
    M[L.base + 6] = shr(a, 28)
    M[L.base + 7] = below(b, a)
    M[L.base + 8] = a // b
    M[L.base + 9] = a % b
    return GOLDEN * 2


@generated
def supplied(a): ...


def countdown(n):
    if n == 0:
        pause()
        return M[L.base]
    if n == 100:
        halt()
    if n < 0:
        fault(7, n)
    emit(1, 5, n, bump(0))
    return n + countdown(n - 1)


@driver
def drive(n):
    countdown(n)
    M[L.base] = 1000
    if M[0] != 1:
        return -M[0]
    M[0] = 2
    return countdown(0)
