"""`rulesdsl studio`"""

from __future__ import annotations

import sys
import webbrowser
from pathlib import Path

import click
import platformdirs

from rulesdsl.apps.cli.folders import write_site
from rulesdsl.apps.cli.output import tell
from rulesdsl.host.packs.find import bundled_packs, is_pack

HOST = "127.0.0.1"
USUAL_PORT = 8100


@click.command("studio")
@click.argument(
    "folder", required=False, type=click.Path(file_okay=False, writable=True, path_type=Path)
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write the studio as a static site instead, for any web host.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"0 is any free port.  [default: {USUAL_PORT}, if it is free]",
)
@click.option(
    "--browser/--no-browser",
    default=None,
    help="Open it in your browser. The default in a terminal.",
)
def command(folder: Path | None, out: Path | None, port: int | None, browser: bool | None) -> None:
    """Write, check, play and balance packs in the browser.

    FOLDER is a pack, or a folder of packs. Without it, that is the current folder if it is a pack,
    and otherwise one in your data folder.
    """
    if folder and str(folder) in bundled_packs() and not folder.exists():
        raise click.UsageError(f"`{folder}` comes with rulesdsl. Give a folder for your own packs.")
    if out is None:
        _serve(folder or _usual_folder(), port, sys.stdout.isatty() if browser is None else browser)
        return
    if folder or port is not None or browser is not None:
        raise click.UsageError("--out writes a site, and takes no FOLDER, --port or --browser.")
    from rulesdsl.apps.studio.site.build import studio_site

    write_site(out, lambda: studio_site(tell))


def _usual_folder() -> Path:
    here = Path.cwd()
    return here if is_pack(here) else platformdirs.user_data_path("rulesdsl", False) / "studio"


def _serve(folder: Path, port: int | None, browser: bool) -> None:
    import uvicorn

    from rulesdsl.apps.server.server import listen
    from rulesdsl.apps.studio.server import make_app

    try:
        listener = listen(HOST, USUAL_PORT if port is None else port)
    except OSError as error:
        if port is not None:
            cause = str(error.strerror).partition(" (while")[0]
            raise click.ClickException(f"Cannot use port {port}: {cause}. Try another.") from None
        listener = listen(HOST, 0)
    folder.mkdir(parents=True, exist_ok=True)
    app, address = make_app(folder), f"http://{HOST}:{listener.getsockname()[1]}/"
    click.echo(f"The studio is at {address}")
    tell(f"Each change is saved in {folder.resolve()}. Ctrl-C stops.")
    if browser:
        webbrowser.open(address)
    config = uvicorn.Config(app, log_level="warning", ws="none", timeout_keep_alive=60)
    uvicorn.Server(config).run([listener])
