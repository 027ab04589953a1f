"""Models that are kept in a file, and used on new spectra."""
