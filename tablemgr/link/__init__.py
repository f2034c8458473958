"""The table's side of its link to the floor."""
