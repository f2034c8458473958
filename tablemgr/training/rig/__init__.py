"""A table with a simulated shoe and the training staff, ready to be worked by a program."""
