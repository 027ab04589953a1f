"""Instruments. No Qt and no engine."""
