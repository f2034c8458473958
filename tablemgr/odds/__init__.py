"""Exact figures for the games that have them. docs/odds.md is the manual."""
