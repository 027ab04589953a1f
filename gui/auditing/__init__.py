"""The Analyse step, and the results of the audit."""
