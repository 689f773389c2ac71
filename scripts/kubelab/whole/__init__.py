"""Whole runs: the real API server, controller manager and scheduler together."""
