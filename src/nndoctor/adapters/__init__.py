"""The only importers of a framework. They measure, and never judge."""
