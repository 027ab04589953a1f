"""Writing spectra out, and never over the user's data."""
