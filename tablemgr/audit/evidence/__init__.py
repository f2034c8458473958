"""Evidence: the sealed parts of a journal that one round or day needs. docs/evidence.md has it."""
