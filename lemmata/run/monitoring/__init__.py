"""Timing a run, measuring it and showing it."""
