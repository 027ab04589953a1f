"""Saying what a spectrum looks like, from blanks, standards and the user's own library."""
