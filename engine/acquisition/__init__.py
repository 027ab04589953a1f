"""Measuring plates: the design, the stage, the live view and the run."""
