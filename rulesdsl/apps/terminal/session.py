"""One sitting at a game: people at one keyboard, and bots."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from rulesdsl.apps.terminal import secrecy
from rulesdsl.apps.terminal.answers import Command, Menu, Unclear, command_in, has_words, help_lines
from rulesdsl.apps.terminal.drawing import outcome, player, traced
from rulesdsl.apps.terminal.saving import Keeper
from rulesdsl.apps.terminal.screen import Screen
from rulesdsl.diagnostics.formats import render
from rulesdsl.host.replays import keep_replay, replay_command, resume_command
from rulesdsl.language.model.english import spaced
from rulesdsl.language.model.tree import DONE, OFFER
from rulesdsl.runtime.companion import is_inquiry
from rulesdsl.runtime.errors import RuleFault
from rulesdsl.runtime.log import LogLine
from rulesdsl.runtime.names import folded
from rulesdsl.runtime.questions import Move
from rulesdsl.runtime.state import State
from rulesdsl.runtime.undo_fairness import may_have_learned
from rulesdsl.tools.table.plain import draw_table, draw_view

Chooser = Callable[[State], Move]

if TYPE_CHECKING:
    from rulesdsl.tools.table.teaching import Teacher

_MOST_TRACED = 40


class _Quit(Exception):
    pass


class Session:
    """`bots` has a chooser for each seat that no person plays."""

    def __init__(
        self, state: State, bots: Mapping[int, Chooser], keeper: Keeper, screen: Screen
    ) -> None:
        self.state, self.bots, self.keeper, self.screen = state, bots, keeper, screen
        self.people = [seat for seat in range(state.players) if seat not in bots]
        self.had_fault = False
        self._viewer = state.to_move if state.to_move in self.people else [*self.people, 0][0]
        self._told_up_to = {seat: self._last_move_of(seat) - 1 for seat in range(state.players)}
        self._is_private = False
        """Whether the screen holds something that only the viewer may see."""
        self._drawn: list[str] = []
        self._taught: Teacher | None = None
        self._commands: dict[str, Callable[[str], bool | None]] = {
            "help": self._help,
            "table": self._table,
            "log": self._log,
            "look": self._look,
            "why": self._why,
            "hint": self._hint,
            "undo": self._undo,
            "save": self._save,
            "quit": self._quit,
        }

    def run(self) -> None:
        """Plays until the game is over or the people leave. Whatever ends it, the game is kept."""
        try:
            self.screen.say(self.state.game.title, "strong")
            while (seat := self.state.to_move) is not None:
                if seat in self.bots:
                    self._play_bot(seat)
                else:
                    self._take_turn(seat)
            self._show_ending()
        except (_Quit, EOFError):
            pass
        except KeyboardInterrupt:
            self.screen.say()
            raise
        except RuleFault as fault:
            self._hide_secrets()
            self._report(fault)
        finally:
            self._leave()

    def _play_bot(self, seat: int) -> None:
        self.state.apply(self.bots[seat](self.state).id)
        if not self.people:
            self._tell_news()

    def _take_turn(self, seat: int) -> None:
        if self.state.history or self.keeper.path:
            self._keep()
        if not self._hand_over(seat):
            return
        if not is_inquiry(self.state.game.program, self.state.position.word):
            self._show_table(always=False)
        self._tell_news()
        self._show_question()
        while not self._take_answer(self.screen.ask(f"{player(seat)}> ")):
            pass

    def _take_answer(self, answer: str) -> bool:
        """Whether the position has changed."""
        if not answer:
            self._show_question()
            return False
        try:
            meant = Menu(self.state.legal_moves()).read(answer)
            if isinstance(meant, Command):
                return self._obey(meant)
            self.state.apply(meant)
        except Unclear as problem:
            self.screen.say(str(problem))
            return False
        except RuleFault as fault:
            if not self.screen.has_keyboard:
                raise
            self._report(fault)
            self.screen.say("The move was not made. Try another, or undo.")
            return False
        return True

    def _obey(self, command: Command) -> bool:
        """Whether the position has changed."""
        return bool(self._commands[command.name](command.argument))

    def _hand_over(self, seat: int) -> bool:
        """Whether the seat has the keyboard. If not, the last move was taken back instead."""
        if self._is_private and seat == self._viewer:
            return True
        since = min(self._told_up_to[person] for person in self.people) + 1
        is_private = secrecy.has_secrets(self.state, self.people, since)
        if is_private or self._is_private:
            self._hide_secrets()
            self.screen.say()
            self.screen.say(f"Pass the keyboard to {player(seat)}.", "strong")
            if self.screen.has_keyboard and not self._wait_for(seat):
                return False
        self._viewer, self._is_private = seat, is_private
        return True

    def _wait_for(self, seat: int) -> bool:
        prompt = f"{player(seat)}, press Enter when nobody else is looking (or: undo, quit). "
        while answer := self.screen.ask(prompt):
            command = command_in(answer)
            if command and command.name in ("undo", "quit") and self._obey(command):
                return False
        return True

    def _hide_secrets(self) -> None:
        if self._is_private:
            self.screen.erase()
            self._is_private, self._drawn = False, []

    def _show_table(self, *, always: bool) -> None:
        try:
            lines = draw_table(self.state, self._viewer)
        except RuleFault as fault:
            self._report(fault)
            lines = draw_view(self.state, self._viewer)
        if always or lines != self._drawn:
            self.screen.say()
            for line in lines:
                self.screen.say(line)
        self._drawn = lines

    def _tell_news(self) -> None:
        since = self._told_up_to[self._viewer] + 1
        news = self.state.log(self._viewer if self.people else None, since=since)
        if news and self.people:
            self.screen.say()
        self._tell(news)
        for seat in [self._viewer] if self._is_private else self._told_up_to:
            self._told_up_to[seat] = self.state.position.moves

    def _tell(self, lines: Iterable[LogLine]) -> None:
        for line in lines:
            self.screen.say(str(line), "faint" if line.kind == "move" else "plain")

    def _show_question(self) -> None:
        self.screen.say()
        self.screen.say(f"{player(self._viewer)}: {self._prompt() or 'Your move.'}", "strong")
        numbers = Menu(self.state.legal_moves()).numbers
        self.screen.menu({number: move.label for move, number in numbers.items()})
        if not self._last_move_of(self._viewer):
            self.screen.say("Type a number, or help.", "faint")

    def _prompt(self) -> str:
        """A question after `may` names what asks it, and a choice of several says how many."""
        question = self.state.position.question
        if question is None or not (question.prompt_text == OFFER or question.site.message == DONE):
            return self.state.prompt
        teacher, position = self._teacher(), self.state.position
        return teacher.prompt(position, teacher.asides(position))

    def _teacher(self) -> Teacher:
        # Putting rules into English takes many modules, which most questions need not wait for.
        from rulesdsl.tools.table.teaching import Teacher

        if self._taught is None or self._taught.game is not self.state.game:
            self._taught = Teacher(self.state.game)
        return self._taught

    def _show_ending(self) -> None:
        assert self.state.result is not None
        self._show_table(always=True)
        self._tell_news()
        self._is_private = False
        self.screen.say()
        self.screen.show(outcome(self.state.result))

    def _leave(self) -> None:
        notice = self.keeper.keep(self.state)
        self._hide_secrets()
        if self.state.over:
            self.keeper.retire()
        if notice:
            self.screen.say(notice)
        self._say_where()

    def _keep(self) -> None:
        try:
            notice = self.keeper.keep(self.state)
        except OSError as error:
            notice = f"The game cannot be saved: {error.strerror}. Try `save FILE`."
        if notice:
            self.screen.say(notice)

    def _say_where(self) -> None:
        assert self.keeper.path is not None
        if self.state.over:
            line = f"To see it again: {replay_command(self.keeper.path)}"
        else:
            line = f"The game is saved. To go on: {resume_command(self.keeper.path)}"
        self.screen.verbatim(line)

    def _report(self, fault: RuleFault) -> None:
        self.had_fault = True
        self.screen.verbatim(render(fault.diagnostics, "text", self.state.game.files, False))
        if fault.save:
            self.screen.verbatim(f"To see it happen: {replay_command(keep_replay(fault.save))}")

    def _last_move_of(self, seat: int) -> int:
        """How many moves had been made with that one; 0 if the seat has made none."""
        return max((line.moves for line in self.state.log(seat) if line.seat == seat), default=0)

    def _help(self, word: str) -> None:
        from rulesdsl.apps.terminal.helping import teach

        self.screen.show(teach(self._teacher(), self.state, word))
        for line in [] if word else help_lines():
            self.screen.say(line)

    def _table(self, _: str) -> None:
        self._show_table(always=True)
        self._show_question()

    def _log(self, _: str) -> None:
        self._tell(self.state.log(self._viewer))
        self._show_question()

    def _look(self, name: str) -> None:
        # Putting rules into English takes many modules, which the first question need not wait for.
        from rulesdsl.apps.terminal.looking import look_up

        self.screen.show(look_up(name, self.state))

    def _why(self, word: str) -> None:
        lines = secrecy.trace_for(self.state, self._viewer, self.people)
        if word:
            changes = [n for n in lines if n.change and has_words(spaced(n.change.variable), word)]
            lines = changes or [line for line in lines if folded(word) in folded(line.text)]
            lines = lines[-_MOST_TRACED:]
        else:
            since = self._last_move_of(self._viewer)
            lines = [line for line in lines if line.moves >= since]
        self.screen.show(traced(lines, self.state.game, causes=True))
        if not lines:
            self.screen.say("Nothing like that has happened.")

    def _hint(self, _: str) -> None:
        from rulesdsl.bots import make_bot

        try:
            move = make_bot("search", seed=len(self.state.history)).choose(self.state)
        except RuleFault as fault:
            self._report(fault)
        else:
            number = Menu(self.state.legal_moves()).numbers[move]
            self.screen.say(f"A bot would choose {number}) {move.label}")

    def _undo(self, _: str) -> bool:
        earlier = self.state.clone()
        while earlier.can_undo:
            earlier.undo()
            if earlier.to_move in self.people:
                break
        else:
            self.screen.say("There is no move to take back.")
            return False
        if self.people[1:] and not self._is_fair_to_undo(earlier):
            self.screen.say(
                "That move showed something new, so it stands when several people play."
            )
            return False
        self.state = earlier
        moves = len(earlier.history)
        self._told_up_to = {seat: min(told, moves) for seat, told in self._told_up_to.items()}
        self.screen.say("The move is taken back.")
        return True

    def _is_fair_to_undo(self, earlier: State) -> bool:
        assert earlier.to_move is not None
        no_bot_replied = len(earlier.history) + 1 == len(self.state.history)
        seats = {earlier.to_move, self._viewer}
        return no_bot_replied and not any(may_have_learned(self.state, seat) for seat in seats)

    def _save(self, file: str) -> None:
        try:
            if file:
                self.keeper.move_to(Path(file.strip("\"'")).expanduser(), self.state)
            elif notice := self.keeper.keep(self.state):
                self.screen.say(notice)
        except (OSError, ValueError, RuntimeError) as error:
            self.screen.say(f"Cannot save to {file}: {getattr(error, 'strerror', error)}.")
        else:
            self._say_where()

    def _quit(self, _: str) -> None:
        raise _Quit
