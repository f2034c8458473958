"""The report pages, which a table and the floor both serve."""
