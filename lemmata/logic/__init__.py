"""Theories, statement sets and the files that hold them."""
