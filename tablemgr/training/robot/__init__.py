"""Automatic play: a dealer, the players and the pit."""
