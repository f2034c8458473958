"""What the pit sees of all the tables: the board, its notices and the desks."""
