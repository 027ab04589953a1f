"""Two classes compared as in the sparse-classification paper."""
