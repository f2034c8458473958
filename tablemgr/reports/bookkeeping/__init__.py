"""A table's books, from which the reports on money are made."""
