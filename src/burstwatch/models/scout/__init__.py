"""Scout, burstwatch's own detector: a small fully convolutional network that reads the data, not a plot of it."""
