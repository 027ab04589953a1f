"""Looking at a project's spectra. Nothing here feeds an analysis."""
