"""Slow work, in read-only child processes, so that dealing never waits for it."""
