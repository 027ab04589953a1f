"""The steps that flag spectra."""
