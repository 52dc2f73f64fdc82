"""`rulesdsl list`"""

from __future__ import annotations

import sys
from collections.abc import Iterator

import click

from rulesdsl.apps.cli.options import with_option
from rulesdsl.apps.cli.output import CONTENT_ERROR
from rulesdsl.diagnostics.text import printable, without_commands
from rulesdsl.host.packs.find import bundled_packs, discover
from rulesdsl.host.packs.reading import analyse, pack_in
from rulesdsl.host.replays import shell_command
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Thing, Value, Variable
from rulesdsl.language.model.values import fixed_ends


@click.command("list")
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@with_option
def command(paths: tuple[str, ...], add_ons: tuple[str, ...]) -> None:
    """List the bundled packs, or those under PATH, with their settings."""
    if add_ons and not paths:
        raise click.UsageError("Name the pack that --with adds to, as in: list PACK --with ADD-ON")
    folders = [folder for path in paths for folder in discover(path)]
    failed = False
    for index, folder in enumerate(folders or bundled_packs().values()):
        analysis = analyse([folder, *add_ons])
        pack = pack_in(analysis, folder)
        lines = [f"{pack.name} {pack.version}", pack.description]
        if pack.requires:
            lines.append(f"requires: {', '.join(pack.requires)}")
        if analysis.ok:
            lines += _choices(analysis.checked())
        else:
            options = (word for add_on in add_ons for word in ("--with", add_on))
            check = shell_command("rulesdsl", "check", pack.root, *options)
            lines.append(f"It has errors: see `{check}`.")
            failed = True
        click.echo(
            "\n" * bool(index) + without_commands("\n  ".join(map(printable, filter(None, lines))))
        )
    if failed:
        sys.exit(CONTENT_ERROR)


def _choices(rules: Rules) -> Iterator[str]:
    if rules.min_players == rules.max_players:
        yield f"players: {rules.min_players}"
    else:
        counts = f"{rules.min_players} to {rules.max_players}"
        yield f"players: {counts} (default {rules.default_players})"
    for setting in rules.settings:
        default = _written(setting.start)
        if not default and setting.formula:
            default = setting.formula.source
        line = f"{setting.name}: {_allowed(rules, setting)}"
        yield f"{line} (default {default})" if default else line


def _allowed(rules: Rules, setting: Variable) -> str:
    type_ = setting.type.item or setting.type
    if type_.shape == "thing":
        names = ", ".join(dict.fromkeys(map(_written, rules.things_of(type_.of))))
        return f"a comma list of {names}" if setting.type.item else names
    if setting.bounds:
        return " to ".join(map(str, fixed_ends(setting)))
    return "yes, no" if type_.shape == "flag" else type_.in_words()


def _written(value: Value) -> str:
    if isinstance(value, Thing):
        return value.definition.name or value.title
    if isinstance(value, tuple):
        return ", ".join(map(_written, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)
