"""Checks on the paper: its claims, and its regret bound."""
