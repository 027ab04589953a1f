"""The project and the science. No Qt."""
