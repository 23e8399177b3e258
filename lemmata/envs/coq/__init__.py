"""Coq as a backend, through the XML protocol of coqidetop."""
