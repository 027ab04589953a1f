"""Figures, drawn once for both the window and files."""
