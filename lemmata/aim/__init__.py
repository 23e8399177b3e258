"""Working towards given goals: posing the lemmas that they lack, and proving those that help."""
