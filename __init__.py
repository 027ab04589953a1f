"""RamanPlate: from a plate of Raman spectra to a classification that holds on new replicates."""
