"""Writes test results in the JUnit XML format that CI services read."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from xml.etree import ElementTree

from rulesdsl.diagnostics.text import printable
from rulesdsl.tools.testing.cases import Case


def junit(packs: Mapping[str, Sequence[Case]]) -> bytes:
    root = ElementTree.Element("testsuites", _totals([c for each in packs.values() for c in each]))
    for pack, cases in packs.items():
        suite = ElementTree.SubElement(root, "testsuite", _totals(cases), name=_clean(pack))
        seen: set[tuple[str, str]] = set()
        for case in cases:
            element = ElementTree.SubElement(
                suite,
                "testcase",
                classname=_clean(f"{pack}.{case.group}"),
                name=_unique(case, seen),
                file=_clean(case.span.path),
                line=str(case.span.line),
                time=f"{case.seconds:.3f}",
            )
            if case.problems:
                first = case.problems[0].diagnostic
                failure = ElementTree.SubElement(
                    element, "failure", type=first.code, message=_clean(first.message)
                )
                lines = [line for p in case.problems for line in (str(p.diagnostic), *p.details)]
                failure.text = "\n".join(map(_clean, lines))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _unique(case: Case, seen: set[tuple[str, str]]) -> str:
    """GitLab keeps only the first test of each name."""
    name, number = _clean(case.name), 1
    while (case.group, name) in seen:
        number += 1
        name = f"{_clean(case.name)} ({number})"
    seen.add((case.group, name))
    return name


def _totals(cases: Sequence[Case]) -> dict[str, str]:
    return {
        "tests": str(len(cases)),
        "failures": str(sum(bool(case.problems) for case in cases)),
        "errors": "0",
        "time": f"{sum(case.seconds for case in cases):.3f}",
    }


def _clean(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))
