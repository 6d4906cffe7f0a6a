"""Measurements of detected bursts."""
