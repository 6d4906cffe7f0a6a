"""Whole jobs: from many files to one table."""
