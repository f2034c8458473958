"""The daily packet: a day's audit and its reports as one, with what needs attention first."""
