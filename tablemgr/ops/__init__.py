"""Keeping a box running: backups, the doctor, logs and systemd."""
