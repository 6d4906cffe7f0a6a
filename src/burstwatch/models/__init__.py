"""Network architectures and their losses. Needs the `train` extra."""
