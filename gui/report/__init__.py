"""The Report step, and exporting spectra."""
