"""The panes, which share one selection."""
