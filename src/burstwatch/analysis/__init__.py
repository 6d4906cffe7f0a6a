"""Measurements of bursts, shock speeds, and what the network saw together."""
