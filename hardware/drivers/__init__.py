"""Real drivers. Each runs in a child process of its own."""
