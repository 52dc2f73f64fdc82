"""Tools for the authors of packs: scaffolds, rules in English, and printable sheets."""
