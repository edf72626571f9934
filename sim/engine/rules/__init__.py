"""Conditions, effects and rules, as they apply to a running world."""
