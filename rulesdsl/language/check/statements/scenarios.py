"""Checks scenarios."""

from __future__ import annotations

from dataclasses import replace

from rulesdsl.diagnostics.suggest import closest
from rulesdsl.language.check import patterns
from rulesdsl.language.check.declarations import tables
from rulesdsl.language.check.declarations.things import Things
from rulesdsl.language.check.environment import Mistake, mistake, unknown
from rulesdsl.language.check.expressions.values import check
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.check.statements import blocks
from rulesdsl.language.model import tree
from rulesdsl.language.model.scenario import Expect, ExpectMoves, Pick, Run, Scenario, Script
from rulesdsl.language.model.symbols import Thing, Value, Variable
from rulesdsl.language.model.types import FLAG, NUMBER, Type, item_type, list_of, thing_of
from rulesdsl.language.syntax import nodes as syn
from rulesdsl.language.syntax.keywords import keywords

SECTIONS = keywords("section")
MOST_NAMES = 32


class ScenarioReader:
    def __init__(self, line: syn.Line, scope: Scope, things: Things) -> None:
        self.line, self.world, self.things = line, scope.world, things
        name = patterns.plain_text(patterns.head(line)[1], "A scenario's name")
        self.scenario = Scenario(name, line.span, scope.pack)
        self.scope = replace(scope.inner(), in_scenario=True, rule=f'scenario "{name}"')
        self._favour([variable.start for variable in self.world.rules.settings])

    def _favour(self, values: list[Value]) -> None:
        flat = [
            item for value in values for item in (value if isinstance(value, tuple) else [value])
        ]
        named = tuple(value.definition for value in flat if isinstance(value, Thing))
        self.scope = replace(self.scope, favourites=named)

    def read(self) -> Scenario:
        patterns.no_tails(self.line)
        reported, unsure = len(self.world.diagnostics), False
        for section in self.line.children:
            try:
                self._section(section)
            except Mistake as error:
                self.world.report(error)
                unsure = True
        has_then = any(section.source == "then" for section in self.line.children)
        if not has_then and not unsure and reported == len(self.world.diagnostics):
            advice = "Add `then:` with what must hold."
            raise mistake("missing-block", self.line.span, "This scenario tests nothing.", advice)
        return self.scenario

    def _section(self, section: syn.Line) -> None:
        if isinstance(section.clause, syn.Broken):
            raise Mistake
        if section.source not in SECTIONS:
            message = "A scenario holds `covers:`, `given:`, `when:` and `then:`."
            raise unknown("unknown-word", section.span, message, section.source, SECTIONS)
        patterns.needs_block(section)
        if section.source == "covers":
            self.scenario.covers += self._texts(patterns.value_of(section), "A rule's name")
            return
        groups: list[list[syn.Line]] = []
        for line in section.children:
            if groups and isinstance(line.clause, syn.Else):
                groups[-1].append(line)
            else:
                groups.append([line])
        for group in groups:
            self.world.effort = 0
            with self.world.reporting():
                if section.source == "then" and not isinstance(group[0].clause, syn.Let):
                    self._expectation(group[0])
                else:
                    self._step(group)

    def _texts(self, expr: syn.Expr, what: str) -> list[str]:
        return [patterns.plain_text(item, what) for item in patterns.items_of(expr)]

    def _constant(self, line: syn.Line, type: Type | None) -> Value:
        formula = tables.formula(line, self.scope.without_effects("here"), type)
        return self.things.fixed(formula, f"`{line.source}`")

    def _expectation(self, line: syn.Line) -> None:
        steps = self.scenario.steps
        atoms = patterns.leading(line.clause.value) if isinstance(line.clause, syn.Plain) else []
        match atoms:
            case [syn.Word(text="legal" | "illegal" as test), syn.Text()]:
                moves = self._texts(patterns.after(patterns.as_value(line), 1), "A move")
                steps.append(
                    ExpectMoves(
                        line.span, line.source, "legal" if test == "legal" else "illegal", moves
                    )
                )
            case [syn.Word(text="moves")] if line.colon:
                moves = self._texts(patterns.value_of(line), "A move")
                steps.append(ExpectMoves(line.span, line.source, "moves", moves))
            case [syn.Word() as word, syn.Text()] if closest(word.text, ["legal", "illegal"]):
                message = f"The word `{word.text}` means nothing here."
                raise unknown("unknown-word", word.span, message, word.text, ["legal", "illegal"])
            case [syn.Word() as word] if line.colon:
                message = "Under `then:`, only `moves` takes a colon."
                raise unknown("unknown-word", word.span, message, word.text, ["moves"])
            case _:
                if isinstance(line.clause, syn.Assign):
                    advice = "To compare, write `==`."
                    raise mistake("misplaced", line.span, "Nothing changes under `then:`.", advice)
                scope = self.scope.without_effects("under `then:`")
                steps.append(
                    Expect(line.span, line.source, check(patterns.as_value(line), scope, FLAG))
                )

    def _step(self, group: list[syn.Line]) -> None:
        line, steps = group[0], self.scenario.steps
        clause = line.clause
        if isinstance(clause, syn.Choice) and clause.who is None and clause.what:
            patterns.no_tails(line)
            patterns.no_block(line)
            steps.append(Pick(line.span, line.source, patterns.plain_text(clause.what, "A move")))
            return
        match patterns.head(line) if line.colon else []:
            case [syn.Word() as name] if name.text != "repeat":
                self._setting(name, line)
            case [syn.Word(text="next"), *rest]:
                self._script(rest, line)
            case [syn.Word() as word, syn.Word(text="roll" | "random" | "shuffle"), *_]:
                raise unknown("unknown-word", word.span, "Write `next` here.", word.text, ["next"])
            case _ if isinstance(clause, syn.Let):
                self._let(line, clause)
            case _:
                steps.append(Run(line.span, line.source, blocks.block(group, self.scope)))

    def _let(self, line: syn.Line, clause: syn.Let) -> None:
        body = blocks.block([line], self.scope)
        name, self.scope.names[clause.name.text] = clause.name, None
        if not body or not isinstance(let := body[0], tree.Let):
            return
        if let.local.type.is_collection:
            message = "In a scenario, `let` names a number, a flag or one thing."
            raise mistake("wrong-type", let.value.span, message)
        if len(self.scenario.variables) == MOST_NAMES:
            raise mistake("limit", line.span, f"A scenario has at most {MOST_NAMES} `let` lines.")
        variable = Variable(name.text, name.span, let.local.type, True, pack=self.scope.pack)
        self.scenario.variables.append(variable)
        self.scope.names[name.text] = variable
        assign = tree.Assign(
            line.span, tree.ReadVariable(name.span, variable.type, variable), "=", let.value
        )
        self.scenario.steps.append(Run(line.span, line.source, [assign]))

    def _setting(self, name: syn.Word, line: syn.Line) -> None:
        scenario, rules = self.scenario, self.world.rules
        if name.text in ("players", "seed"):
            number = self._constant(line, NUMBER)
            assert isinstance(number, int)
            if name.text == "seed":
                scenario.seed = number
            elif rules.min_players <= number <= rules.max_players:
                scenario.players = number
            else:
                message = f"This game is for {rules.min_players} to {rules.max_players} players."
                raise mistake("out-of-range", line.children[0].span, message)
            return
        settings = {variable.name: variable for variable in rules.settings}
        if name.text not in settings:
            if name.text in self.world.broken:
                raise Mistake
            message, advice = f"There is no setting `{name.text}`.", "To change a `var`, write `=`."
            raise unknown(
                "unknown-field",
                name.span,
                message,
                name.text,
                [*settings, "players", "seed"],
                advice,
            )
        variable = self.world.references[name.span] = settings[name.text]
        scenario.settings[variable] = self._constant(line, variable.type)
        self._favour([scenario.settings.get(v, v.start) for v in rules.settings])

    def _script(self, atoms: list[syn.Atom], line: syn.Line) -> None:
        script = Script(line.span, line.source, "roll", None, ())
        type: Type | None = list_of(NUMBER)
        match patterns.words(atoms):
            case ["roll"]:
                pass
            case ["random"]:
                script.chance, type = "random", None
            case ["shuffle", "of", _, *_]:
                zones = Type("zone", self.world.rules.root)
                script.zone = check(
                    patterns.phrase(atoms[2:]), self.scope.without_effects("here"), zones
                )
                script.chance, type = "shuffle", list_of(thing_of(item_type(script.zone.type).of))
            case words:
                known = ("roll", "random", "shuffle", "of")
                at = next((i for i, word in enumerate(words) if word not in known), None)
                message = "Write `next roll:`, `next random:` or `next shuffle of ZONE:`."
                span, word = (line.span, "") if at is None else (atoms[at].span, words[at] or "")
                raise unknown("unknown-word", span, message, word, known)
        value = self._constant(line, type)
        script.outcomes = value if isinstance(value, tuple) else (value,)
        self.scenario.steps.append(script)
