"""The language server. docs/editors.md is the manual."""
