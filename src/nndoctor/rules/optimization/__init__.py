"""Rates, schedules, gradients and regularisation."""
