"""The steps that flag spectra, and summaries of what they flagged."""
