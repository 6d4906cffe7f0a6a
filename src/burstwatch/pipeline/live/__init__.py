"""Follows a folder or the archive, and raises alerts."""
