"""Blackjack's figures, by combinatorial analysis. docs/odds.md is the manual."""
