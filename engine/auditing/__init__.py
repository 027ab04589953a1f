"""Can the classes be told apart? The audit's figures, history and section of the report."""
