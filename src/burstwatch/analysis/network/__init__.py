"""What the stations saw together: events, clocks, and the record of each receiver."""
