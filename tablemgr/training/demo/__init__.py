"""The demo: training tables and a training floor to try in a browser."""
