"""The plain values: spectra, labels, plates and the plans of runs."""
