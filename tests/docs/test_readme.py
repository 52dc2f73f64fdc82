"""The README quotes a real villain, and every link in the manual leads somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text("utf-8")
MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", *MANUAL, *sorted(ROOT.glob("content/*/*.md"))]


def test_the_example_is_from_the_pack():
    (example,) = re.findall(r"```rules\n(.*?)```", README, re.S)
    assert example in (ROOT / "content/amazons/ares.rules").read_text("utf-8")


def test_the_readme_lists_every_page():
    assert [p.name for p in MANUAL if p.relative_to(ROOT).as_posix() not in README] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links(page):
    for link in re.findall(r"\]\((?!http)([^)\s]+)\)", page.read_text("utf-8")):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
