"""The Python that runs in the browser: this package, and its libraries as they are installed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from rulesdsl.apps.studio.contents import Content, as_base64
from rulesdsl.apps.studio.site.pages import PACKAGE
from rulesdsl.resources import bundled

LIBRARIES = (
    "attrs",
    "defusedxml",
    "et-xmlfile",
    "jinja2",
    "jsonschema",
    "jsonschema-specifications",
    "lark",
    "markupsafe",
    "odfpy",
    "openpyxl",
    "platformdirs",
    "referencing",
    "ruamel.yaml",
)
"""Each is pure Python, or falls back on it. `rpds` is neither, and has a stand-in."""

_UNUSED = re.compile(
    r"(^|/)(__pycache__|tests|benchmarks|page)/|\.(so|pyd|c|pyi)$|^\.\.|\.dist-info/"
    r"|^rulesdsl/(content|rl|apps/(cli|terminal|studio/site))/"
)
_LICENCE = re.compile(r"\.dist-info/.*(LICEN[CS]E|COPYING)", re.IGNORECASE)
_IN_THE_SOURCE = "Its licence stands at the head of each of its files, in python.json.gzip."


def python_files(*, with_packs: bool) -> dict[str, Content]:
    """By their paths from a folder that Python imports from."""
    files = {"rpds.py": Path(__file__).with_name("rpds.py")}
    files |= _under(PACKAGE, "rulesdsl") | _under(bundled("grammar"), "rulesdsl/grammar")
    for name in LIBRARIES:
        files |= {file.as_posix(): Path(file.locate()) for file in metadata.files(name) or ()}
    files = {name: path for name, path in files.items() if not _UNUSED.search(name)}
    files |= _under(bundled("content"), "rulesdsl/content") if with_packs else {}
    return {name: exactly(path.read_bytes()) for name, path in sorted(files.items())}


def exactly(data: bytes) -> Content:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return as_base64(data)


def licences() -> Iterator[tuple[str, str]]:
    """The name and version of each library, with its licence."""
    for name in ("rulesdsl", *LIBRARIES):
        found = [file for file in metadata.files(name) or () if _LICENCE.search(file.as_posix())]
        texts = [file.read_text("utf-8") for file in found]
        yield f"{name} {metadata.version(name)}", "\n".join(texts) or _IN_THE_SOURCE


def _under(folder: Path, name: str) -> dict[str, Path]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {f"{name}/{path.relative_to(folder).as_posix()}": path for path in files}
