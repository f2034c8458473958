"""Each game's second opinion, written from its rules and not from the game's code."""
