"""Hydra configs. Hydra finds them only in a package."""
