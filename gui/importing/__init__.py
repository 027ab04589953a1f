"""The dialogs that import spectra and labels."""
