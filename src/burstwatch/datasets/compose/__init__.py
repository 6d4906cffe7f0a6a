"""Composes scout's training windows from real backgrounds, real bursts and simulation."""
