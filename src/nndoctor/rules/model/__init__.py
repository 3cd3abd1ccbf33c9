"""Layers, and how they start out."""
