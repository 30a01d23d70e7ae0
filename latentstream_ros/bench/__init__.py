"""Timing the package beside its baselines."""
