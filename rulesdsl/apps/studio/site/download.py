"""Fetches Pyodide, which is too large to ship: once, and verified each time that it is used."""

from __future__ import annotations

import base64
import contextlib
import hashlib
import http.client
import io
import os
import re
import tarfile
import urllib.request
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from packageurl.contrib.purl2url import get_download_url

from rulesdsl.host.files import write_atomically
from rulesdsl.host.folders import cache_folder

VERSION = "314.0.8"
SHA512 = "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
"""npm's `dist.integrity`. package.json has the same version, for the types."""
FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
MOST_BYTES = 20_000_000
PATIENCE = 60


class CannotFetch(Exception):
    """The message is for the user."""


def pyodide_files(tell: Callable[[str], None]) -> dict[str, bytes]:
    """The contents of `FILES`. `tell` hears of a download before it starts."""
    kept = cache_folder() / f"pyodide-{VERSION}.tgz"
    package = b""
    with contextlib.suppress(OSError):
        package = kept.read_bytes()
    if not _is_genuine(package):
        tell(f"Fetching Pyodide {VERSION}, which runs Python in a browser. This is needed once.")
        package = _fetch(kept)
        with contextlib.suppress(OSError):
            kept.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            write_atomically(kept, package)
    with tarfile.open(fileobj=io.BytesIO(package)) as archive:
        members = {name: archive.extractfile(f"package/{name}") for name in FILES}
        return {name: member.read() for name, member in members.items() if member}


def address() -> str:
    """In the registry that the user has set for npm, or else in the public one."""
    public: str = get_download_url(f"pkg:npm/pyodide@{VERSION}")  # type: ignore[no-untyped-call]
    registry = _own_registry()
    return registry.rstrip("/") + urlsplit(public).path if registry else public


def _own_registry() -> str | None:
    settings = {name.lower(): value for name, value in os.environ.items()}
    if registry := settings.get("npm_config_registry"):
        return registry
    try:
        text = Path(settings.get("npm_config_userconfig") or "~/.npmrc").expanduser().read_text()
    except (OSError, ValueError, RuntimeError):
        return None
    return next(reversed(re.findall(r"""(?m)^\s*registry\s*=\s*["']?([^\s"']+)""", text)), None)


def _fetch(kept: Path) -> bytes:
    url = address()
    source = re.sub(r"//[^/]*@", "//", url)  # A password stays out of messages.
    by_hand = f"Or run `npm pack pyodide@{VERSION}` elsewhere, and save the file as {kept}."
    try:
        with urllib.request.urlopen(url, timeout=PATIENCE) as response:
            package: bytes = response.read(MOST_BYTES)
    except (OSError, ValueError, http.client.HTTPException) as error:
        cause = str(getattr(error, "reason", error)) if url == source else "no answer"
        raise CannotFetch(
            f"Pyodide could not be fetched from {source} ({cause}).\n"
            f"The first site needs a network: connect and try again. {by_hand}"
        ) from None
    if not _is_genuine(package):
        raise CannotFetch(
            f"What came from {source} is not Pyodide {VERSION}: its hash is wrong.\n"
            f"Nothing was kept. Try again, or from another network. {by_hand}"
        )
    return package


def _is_genuine(package: bytes) -> bool:
    return hashlib.sha512(package).digest() == base64.b64decode(SHA512)
