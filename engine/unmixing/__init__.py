"""What the spectra are mixtures of: components, their amounts, and how well they recur."""
