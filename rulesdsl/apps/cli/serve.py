"""`rulesdsl serve`"""

from __future__ import annotations

import socket
from pathlib import Path

import click
import platformdirs

from rulesdsl.apps.cli.loading import load_game
from rulesdsl.apps.cli.options import seed_option, set_option, with_option
from rulesdsl.diagnostics.text import printable
from rulesdsl.host.packs.find import bundled_packs
from rulesdsl.runtime.errors import SettingsError

EVERY_ADDRESS = ("0.0.0.0", "::")


@click.command("serve")
@click.argument("pack", required=False)
@with_option
@set_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    default=8000,
    show_default=True,
    help="0 is any free port.",
)
@click.option(
    "--host",
    metavar="ADDRESS",
    default="127.0.0.1",
    show_default=True,
    help="Listen here. 0.0.0.0 lets in everyone on your network.",
)
@click.option(
    "--allow-host",
    "names",
    metavar="NAME",
    multiple=True,
    help="Answer to this name too, also behind a proxy. May be repeated.",
)
@click.option(
    "--tables",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Keep the games here, and not in your data folder.",
)
@click.option(
    "--author/--no-author",
    default=None,
    help="Follow edits to the pack's files. The default when PACK is a folder.",
)
@seed_option
def command(
    pack: str | None,
    add_ons: tuple[str, ...],
    settings: dict[str, str],
    port: int,
    host: str,
    names: tuple[str, ...],
    tables: Path | None,
    author: bool | None,
    seed: int | None,
) -> None:
    """Play PACK, or any bundled pack, in the browser."""
    from rulesdsl.apps.server.packs import DiskPacks
    from rulesdsl.apps.server.server import Server, listen
    from rulesdsl.apps.server.sessions import Sessions
    from rulesdsl.apps.server.store import FolderStore
    from rulesdsl.bots import make_bot
    from rulesdsl.tools.table.hall import Hall
    from rulesdsl.tools.table.library import Library

    if add_ons and pack is None:
        raise click.UsageError("`--with` needs a PACK to add to.")
    packs = [pack, *add_ons] if pack else []
    if author is None:
        author = any(given not in bundled_packs() for given in packs)
    on_disk = DiskPacks(packs)
    library = Library(on_disk, settings)
    if pack and not author:
        load_game(*packs)
        library.stage(on_disk.names()[0])
    try:
        library.check_settings()
    except SettingsError as error:
        raise click.UsageError(printable(str(error))) from None
    folder = (tables or platformdirs.user_data_path("rulesdsl", False) / "tables").resolve()
    hall = Hall(library, FolderStore(folder), make_bot, author=author, seed=seed)
    try:
        listener = listen(host, port)
    except (OSError, UnicodeError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise click.ClickException(
            printable(
                f"Cannot listen on {host}, port {port}: {cause}. Try another --port or --host."
            )
        ) from None
    known = [host]
    if host in EVERY_ADDRESS:
        host = socket.gethostname()
        known += [host, f"{host}.local"]
    address = f"[{host}]" if ":" in host else host
    click.echo(f"The table is at http://{address}:{listener.getsockname()[1]}/")
    following = " Saving a file of the pack reloads it." if author else ""
    click.echo(f"Games are kept in {folder}.{following} Ctrl-C stops.", err=True)
    Server(Sessions(hall, on_disk), known, names).run([listener])
