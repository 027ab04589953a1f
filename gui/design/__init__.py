"""The Design step."""
