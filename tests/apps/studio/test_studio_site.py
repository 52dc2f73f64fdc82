"""Fetching Pyodide, and writing a static site."""

import base64
import hashlib
import io
import json
import shutil
import socket
import subprocess
import sys
import tarfile
from pathlib import Path

import click
import pytest
import typing_extensions
from click.testing import CliRunner
from studio_kit import RULES, file_host

from rulesdsl.apps.cli.folders import write_folder
from rulesdsl.apps.cli.main import main
from rulesdsl.apps.studio.contents import bytes_of
from rulesdsl.apps.studio.site import download
from rulesdsl.apps.studio.site.python import licences, python_files

ROOT = Path(__file__).parents[3]


def test_the_pinned_pyodide_is_the_one_that_npm_has_locked():
    locked = json.loads((ROOT / "package-lock.json").read_text())["packages"]
    pyodide = locked["node_modules/pyodide"]
    assert (pyodide["version"], pyodide["integrity"]) == (
        download.VERSION,
        f"sha512-{download.SHA512}",
    )
    assert [name for name, entry in locked.items() if "resolved" in entry] == []


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """The user's own registry, which has a small stand-in for the package."""
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        for name in download.FILES:
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(name)
            archive.addfile(member, io.BytesIO(name.encode()))
    package = tmp_path / "npm/pyodide/-" / f"pyodide-{download.VERSION}.tgz"
    package.parent.mkdir(parents=True)
    package.write_bytes(stream.getvalue())
    digest = base64.b64encode(hashlib.sha512(stream.getvalue()).digest())
    monkeypatch.setattr(download, "SHA512", digest)
    monkeypatch.setenv("RULESDSL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in ("npm_config_registry", "NPM_CONFIG_REGISTRY", "NPM_CONFIG_USERCONFIG"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("npm_config_userconfig", str(tmp_path / "npmrc"))
    with file_host(tmp_path) as (address, sent):
        (tmp_path / "npmrc").write_text(f"; ours\n@a:registry=x\nregistry = {address}npm/\n")
        yield package, sent


def test_it_is_fetched_once_and_again_if_the_kept_copy_is_damaged(registry, tmp_path):
    package, sent = registry
    wanted = {name: name.encode() for name in download.FILES}
    assert [download.pyodide_files(print) for _ in range(2)] == [wanted, wanted]
    assert sent == [package]
    (tmp_path / "cache" / package.name).write_bytes(b"damaged")
    assert download.pyodide_files(print) == wanted
    assert len(sent) == 2


def test_a_package_with_another_hash_is_not_used(registry, tmp_path):
    registry[0].write_bytes(registry[0].read_bytes() + b"\0")
    result = CliRunner().invoke(main, ["studio", "--out", str(tmp_path / "site")])
    assert (result.exit_code, "its hash is wrong" in result.output) == (1, True)
    assert not (tmp_path / "site").exists()
    assert not (tmp_path / "cache" / registry[0].name).exists()


def test_without_a_network_the_message_says_so(registry, tmp_path, monkeypatch):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("npm_config_registry", f"http://127.0.0.1:{silent.getsockname()[1]}")
        result = CliRunner().invoke(main, ["studio", "--out", str(tmp_path / "site")])
    assert (result.exit_code, "needs a network" in result.output) == (1, True)


def test_a_site_replaces_an_earlier_one_and_nothing_else(tmp_path):
    (tmp_path / "CNAME").write_text("mine")
    (tmp_path / "linked").symlink_to(tmp_path.parent)
    for content in (b"old", b"new"):
        write_folder(tmp_path, {"a/b.js": content})
    for name in ("CNAME", "linked/c.js"):
        with pytest.raises(click.ClickException, match=name.split("/")[0]):
            write_folder(tmp_path, {"a/b.js": b"newer", name: b"x"})
    assert [(tmp_path / name).read_text() for name in ("CNAME", "a/b.js")] == ["mine", "new"]


def test_the_browsers_python_needs_nothing_else_and_keeps_its_licences(tmp_path):
    """No site-packages: so jsonschema judges the sheet with the stand-in for rpds."""
    for path, content in python_files(with_packs=False).items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(bytes_of(content))
    shutil.copy(typing_extensions.__file__, tmp_path)  # Pyodide's Python is newer, and needs none.
    rules = RULES.replace("bite: number = 1", "bite: number from 0 to 1 = 1")
    script = f"""
import odf.opendocument, openpyxl
from rulesdsl.apps.studio import browser
browser.prepare()
found = browser.analyse_sources([("a", {{"pack.yaml": "name: a", "a.rules": {rules!r}}})])
print(*(problem.message for problem in found.diagnostics))
"""
    command = [sys.executable, "-ESB", "-c", script]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "`bite` must be from 0 to 1, and this is 2.\n", done.stderr
    assert [name.split()[0] for name, text in licences() if len(text) < 500] == ["odfpy"]
