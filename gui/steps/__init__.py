"""The controls on the left, one panel a step."""
