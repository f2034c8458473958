"""The feed that other systems follow. docs/feed.md specifies it."""
