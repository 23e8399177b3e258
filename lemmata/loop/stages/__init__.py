"""One file a stage. Each takes the state, a record and a deadline, and gives the next record."""
