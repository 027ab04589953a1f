"""The comparison of two classes."""
