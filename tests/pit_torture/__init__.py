"""The pit's torture: real cash, chips and people, kept apart from what is keyed about them."""
