"""The steps of a recipe, and recipes."""
