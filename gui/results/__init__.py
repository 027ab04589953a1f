"""The tabs and figures of the results pane."""
