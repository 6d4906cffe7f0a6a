"""Files in and out: CALLISTO FITS and burst tables."""
