"""Proof search guided by an agent, and what can be told without one."""
