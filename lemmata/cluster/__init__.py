"""Running proof tasks on many processes."""
