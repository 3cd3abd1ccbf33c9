"""NaN, infinity and memory."""
