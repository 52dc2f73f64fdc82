"""Grids and paths, against their known counts and against NetworkX."""

import random

import networkx as nx
import pytest
from small_packs import game_from

import rulesdsl
from rulesdsl.compiler.kernel import layout
from rulesdsl.runtime.machines.machine import Trap

HEAD = 'game "Map":\n  players: 1\n'


def said(declarations, *holes):
    lines = "".join(f'  say "{{{hole}}}"\n' for hole in holes)
    state = game_from(f'{HEAD}{declarations}\non play:\n{lines}  everyone wins because "x"\n').new()
    return [line.text for line in state.log(0)]


PARTS = "kind corner: grid: corners of cell\nkind edge: grid: edges of cell\n"


@pytest.mark.parametrize(
    ("grid", "counts"),
    [
        ("3 hexes to a side", [19, 54, 72, 6, 6, 6]),
        ("3 by 3 hexes", [9, 30, 38, 2, 6, 6]),
        ("3 by 3", [9, 16, 24, 2, 4, 4]),
        ("3 by 3 with diagonals", [9, 16, 24, 3, 4, 4]),
    ],
)
def test_how_many_there_are(grid, counts):
    lists = ["cells", "corners", "edges", "neighbours of c3", "c3.corners", "c3.edges"]
    found = said(f"kind cell: grid: {grid}\n{PARTS}", *(f"count({each})" for each in lists))
    assert list(map(int, found)) == counts


@pytest.mark.parametrize("grid", ["3 hexes to a side", "4 by 3 hexes", "4 by 3 with diagonals"])
def test_distance_is_the_length_of_the_shortest_path(grid):
    differs = "distance from a to b != count(path from a to b)"
    wrong = f"b for each a in cells for each b in cells where {differs}"
    assert said(f"kind cell: grid: {grid}", f"count({wrong})") == ["0"]


def test_walls_lines_and_the_rim():
    holes = {
        "path from b2 to c2 avoiding (link from b2 to c2)": "c1, c2",
        "(link from b2 to c2).cells": "b2, c2",
        "line from a3 through b3": "b3, c3, d3, e3",
        "line from c3 going -1 across 1 up": "b4, a5",
        "c1 shifted -1 across 0 up == none": "yes",
        "count(neighbours of (link from c3 to d3))": "4",
        '"c1 north corner".cells': "c1, b2, c2",
    }
    assert said(f"kind cell: grid: 3 hexes to a side\n{PARTS}", *holes) == list(holes.values())


def test_the_ends_of_a_link_are_worked_out():
    ends = "corner at column 1 row 1, last of corners"
    declarations = (
        f"kind corner: grid: 3 by 1\nkind edge:\n  ends: link of corner\nedge Road:\n  ends: {ends}"
    )
    assert said(declarations, "neighbours of a1") == ["c1"]


def longest_trail(graph, stops):
    def walk(place, left, is_first):
        if place in stops and not is_first:
            return 0
        ways = [(way, way[0] + way[1] - place) for way in left if place in way[:2]]
        return max((1 + walk(to, left - {way}, False) for way, to in ways), default=0)

    return max((walk(place, frozenset(graph.edges(keys=True)), True) for place in graph), default=0)


@pytest.mark.parametrize("seed", range(4))
def test_random_maps_agree_with_networkx(seed):
    chance, graph = random.Random(seed), nx.MultiGraph()
    graph.add_nodes_from(range(8))
    text = "kind place\nkind road:\n  ends: link of place\nplace " + ", ".join(
        f"P{n}" for n in graph
    )
    for number in range(11):
        a, b = chance.sample(range(8), 2)
        graph.add_edge(a, b, key=number)
        text += f"\nroad R{number}:\n  ends: P{a}, P{b}"
    shut, stops = chance.sample(range(11), 3), chance.sample(range(1, 8), 2)
    roads, places = (
        f"({', '.join(c + str(n) for n in ns)})" for c, ns in (("R", shut), ("P", stops))
    )
    by_road = graph.copy()
    by_road.remove_edges_from([edge for edge in graph.edges(keys=True) if edge[2] in shut])
    by_place = graph.subgraph(set(graph) - set(stops))

    def distances(map_):
        steps = nx.single_source_shortest_path_length(map_, 0)
        return ", ".join(str(steps.get(place, 1_000_000)) for place in graph)

    paths = (p for a in by_place for p in nx.all_simple_paths(by_place, a, set(by_place)))
    expected = {
        f"distance from P0 to place avoiding {roads} for each place": distances(by_road),
        f"distance from P0 to place avoiding {places} for each place": distances(by_place),
        f"distance from P0 to place through (places without {places}) for each place": (
            distances(by_place)
        ),
        f"group of P0 among (roads without {roads})": ", ".join(
            f"P{n}" for n in sorted(nx.node_connected_component(by_road, 0))
        ),
        f"longest path among (places without {places})": str(max(map(len, paths), default=1)),
        f"longest path along (roads without {roads})": str(longest_trail(by_road, ())),
        f"longest path along roads avoiding {places}": str(longest_trail(graph, stops)),
    }
    assert said(text, *expected) == list(expected.values())


def test_a_longest_path_that_would_take_for_ever_is_a_fault():
    rules = f"{HEAD}kind cell: grid: 9 by 9\n{PARTS}var n: number\non play:\n"
    rules += '  n = longest path along edges\n  everyone wins because "x"\n'
    game = game_from(rules)
    machine = game.machine()
    machine.write(layout.STATE, game.blank_image(1, {}))
    with pytest.raises(Trap) as caught:
        machine.call("begin", 0)
    assert "too many steps" in game.program.sites[caught.value.site].message


@pytest.mark.parametrize(
    ("declarations", "words"),
    [
        ("kind cell: grid: 3 by 3 hexs", "3 hexes to a side"),
        ("kind a\nkind b: grid: edges of a", "no grid of cells"),
        ("kind a: grid: 20 by 20\nkind b: grid: edges of a", "at most 300 cells"),
        ("kind a: grid: 2 by 2\nkind b: grid: edges of a\nkind c: grid: edges of a", "twice"),
    ],
)
def test_mistakes(declarations, words):
    with pytest.raises(rulesdsl.RulesError, match=words):
        said(declarations, "1")
