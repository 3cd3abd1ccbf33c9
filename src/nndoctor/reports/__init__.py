"""A report in each format, and the rules' pages."""
