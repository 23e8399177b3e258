"""What surrounds the loop: its config, its directory and resuming, metrics and tracking."""
