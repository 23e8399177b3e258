# Tree search guided by a transformer that learns.
policy:
  type: LM
