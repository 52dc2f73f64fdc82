"""The table in the browser: a server that sends each seat its own picture of any game."""
