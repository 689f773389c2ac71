"""Benchmarks: large scenarios, and what they cost a real control plane."""
