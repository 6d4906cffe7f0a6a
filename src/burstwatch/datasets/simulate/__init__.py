"""A physical simulator of bursts, interference and the receiver."""
