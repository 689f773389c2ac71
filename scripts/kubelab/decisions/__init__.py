"""Decisions: scenarios that each put one pod to the scheduler, and what it answered."""
