"""Data only: plate types and preset recipes."""
