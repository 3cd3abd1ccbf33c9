"""NaN and infinity."""
