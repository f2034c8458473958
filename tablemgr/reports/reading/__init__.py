"""Reading the records for a report: a table's entries, its rounds and its people."""
