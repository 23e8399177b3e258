"""Lean 4 as a backend, through the server whose source is in server/."""
