"""A running table: its writer, its store, its settings, devices and workers."""
