"""Clears the table between the games of a series. `lower.series` has the rest."""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, copy
from rulesdsl.compiler.kernel.knowledge import pools_of
from rulesdsl.compiler.kernel.layout import PLAYERS, STATE, L


def clear_table(kept_zones: int, stretches: int) -> None:
    """`kept_zones` has a flag for each zone.

    `stretches` is a count, then the address and length of each that goes back to its start.
    """
    for thing in range(1, L.movable + 1):
        if not M[kept_zones + M[L.zone_of + thing]]:
            M[L.zone_of + thing] = M[L.above + thing] = M[L.below + thing] = 0
            for seat in range(M[PLAYERS] * L.has_secrets):
                M[pools_of(seat) + thing] = M[pools_of(seat) + thing + L.movable + 1] = 0
    for zone in range(1, L.zones + 1):
        if not M[kept_zones + zone]:
            M[L.bottom + zone] = M[L.top + zone] = M[L.count + zone] = 0
    for stretch in range(stretches + 1, stretches + 1 + 2 * M[stretches], 2):
        copy(M[stretch], L.start + M[stretch] - STATE, M[stretch + 1])
