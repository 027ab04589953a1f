"""What is known about a project's spectra: their labels, files, times and settings."""
