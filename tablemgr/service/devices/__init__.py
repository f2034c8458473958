"""The table's devices: their settings, and their wiring to the writer."""
