"""The teacher, its config and its run directory."""
