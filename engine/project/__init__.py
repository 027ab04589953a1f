"""The project: what it holds, how it is edited, and how it is kept on disk."""
