"""How much is there? Predicting a number from spectra."""
