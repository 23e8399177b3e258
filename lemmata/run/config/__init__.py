"""From overrides to a validated config, through Hydra."""
