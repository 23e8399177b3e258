"""Conjecturing, and proof search guided by an agent."""
