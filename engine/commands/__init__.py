"""The headless commands. Each module parses, calls the engine, and prints."""
