"""A physical model of dried cells on steel under a 785 nm probe."""
