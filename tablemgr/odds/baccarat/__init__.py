"""Baccarat's exact figures, by enumeration. docs/odds.md is the manual."""
