"""Putting Raman axes right from standards. The raw axis is never changed."""
