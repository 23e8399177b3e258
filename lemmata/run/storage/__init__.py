"""The run directory, and the states from which a run resumes."""
