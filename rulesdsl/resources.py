"""Finds the folders that lie beside the package in a checkout, and inside it once installed."""

from __future__ import annotations

from pathlib import Path


def bundled(folder: str) -> Path:
    """Where `grammar` or `content` is."""
    package = Path(__file__).resolve().parent
    installed = package / folder
    return installed if installed.is_dir() else package.parent / folder
