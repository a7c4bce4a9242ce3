"""Signals to test on: named families, recordings, noise laws and strategies."""
