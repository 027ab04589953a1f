"""Plots, tables, forms and small dialogs that know no project."""
