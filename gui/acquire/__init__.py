"""The Acquire step."""
