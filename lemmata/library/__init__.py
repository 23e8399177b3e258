"""Which theorems are offered as rules."""
