"""Assigners, losses and layers that the published detectors share. Boxes are x0, y0, x1, y1 in pixels."""
