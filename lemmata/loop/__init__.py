"""The stages of an iteration, the teacher that runs them, and `Run`."""
