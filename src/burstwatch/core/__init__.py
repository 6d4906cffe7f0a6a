"""The types that every other part speaks: spectrograms, bursts, boxes and errors."""
