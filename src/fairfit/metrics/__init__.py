"""Scores, their intervals, and the rule that turns a probability into an action."""
