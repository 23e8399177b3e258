"""Where conjectures come from, and which are kept."""
