"""Reports as files and as text."""
