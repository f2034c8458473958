"""The table's app: its API, its stream and its pages."""
