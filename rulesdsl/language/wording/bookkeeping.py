"""Finds the variables that are there for the engine, and that nobody keeps at a real table."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from rulesdsl.language.model import tree
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Reaction, Variable
from rulesdsl.language.model.walk import all_rules, walk
from rulesdsl.language.wording.shapes import conjuncts


class Bookkeeping:
    """`silent` are things' own variables that only messages, invariants and bots read."""

    def __init__(self, rules: Rules) -> None:
        nodes = list(walk(all_rules(rules)))
        changes = [node for node in nodes if isinstance(node, tree.Assign)]
        says = [node for node in nodes if isinstance(node, tree.Say)]
        advice = rules.standard["outlook of"].reactions
        unseen = {
            id(node) for node in walk([says, advice, [i.condition for i in rules.invariants]])
        }
        self._changes = Counter(_variable(change.target) for change in changes)
        for change in changes:
            target = _variable(change.target)
            unseen.update(id(n) for n in walk(change) if target and _variable(n) is target)
        self._reads = Counter(_variable(node) for node in nodes if id(node) not in unseen)
        own = (variable for variable in rules.variables if variable.home and not variable.zone)
        self.silent = frozenset(variable for variable in own if not self._reads[variable])

    def plainly(self, reaction: Reaction) -> Reaction:
        """With `once per game` in place of a flag that only says whether it has run."""
        tests, body = conjuncts(reaction.condition), reaction.rule.body
        match body:
            case [tree.If(condition=condition, then=then, otherwise=[])]:
                guards, body = conjuncts(condition), then
            case [tree.Require(condition=condition), *body]:
                guards = conjuncts(condition)
            case _:
                guards = []
        for mark in body:
            if isinstance(mark, tree.Assign) and (test := self._unless(mark, tests + guards)):
                kept = [tree.Require(each.span, each) for each in guards if each is not test]
                once = tree.Once(mark.span, None, None)
                rest = [*kept, once, *(statement for statement in body if statement is not mark)]
                others = [each for each in tests if each is not test]
                return replace(
                    reaction, condition=_both(others), rule=replace(reaction.rule, body=rest)
                )
        return reaction

    def _unless(self, mark: tree.Assign, tests: list[tree.Expr]) -> tree.Expr | None:
        flag = _variable(mark.target)
        is_set = isinstance(mark.value, tree.Constant) and mark.value.value is True
        if not (
            flag and is_set and not flag.start and self._changes[flag] == self._reads[flag] == 1
        ):
            return None
        denials = (test for test in tests if isinstance(test, tree.Builtin) and test.op == "not")
        return next((test for test in denials if _variable(test.arguments[0]) is flag), None)


def _variable(node: tree.Expr | tree.Stmt) -> Variable | None:
    return node.variable if isinstance(node, tree.ReadVariable) else None


def _both(tests: list[tree.Expr]) -> tree.Expr | None:
    return tree.Builtin(tests[0].span, tests[0].type, "and", tests) if tests else None
