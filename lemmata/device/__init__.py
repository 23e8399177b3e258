"""Checking the device that networks run on against the CPU, and timing it."""
