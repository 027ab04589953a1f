"""The main window, which puts the steps and the panes together."""
