"""What the table's app and the floor's have in common."""
