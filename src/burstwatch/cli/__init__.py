"""One module per command; each parses and prints, nothing else."""
