"""Rules that flag spectra. None looks at the target."""
