"""The casino's staff and players, of which every table gets a copy."""
