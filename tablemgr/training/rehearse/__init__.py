"""Rehearsals: scripted rounds, and their expected payouts."""
