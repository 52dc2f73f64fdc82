"""The path by which installed `rulesdsl` scripts find the command line."""
