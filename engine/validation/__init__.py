"""The audit: its design, splits, scores and the words for them."""
