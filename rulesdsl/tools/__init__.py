"""What can be done with a game. Each tool takes a game and gives a result."""
