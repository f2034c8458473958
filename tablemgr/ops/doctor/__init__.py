"""What `tablemgr doctor` checks."""
