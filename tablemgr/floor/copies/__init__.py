"""The floor's copies of the tables' journals, across restores, and what is read from them."""
