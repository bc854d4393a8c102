"""The files that a warehouse keeps: connections, the lock, and the raw tables."""
