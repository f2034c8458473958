"""Who works here. Signing in and the roster have the same rules at a table and on the floor."""
