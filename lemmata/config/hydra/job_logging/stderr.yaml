# Hydra's default, but standard output is for results, and the file is made only when needed.
defaults:
  - default
  - _self_

handlers:
  console:
    stream: ext://sys.stderr
  file:
    delay: true
loggers:
  matplotlib:
    level: WARNING
