"""Detectors that read the journal for fraud. docs/protection.md is the manual."""
