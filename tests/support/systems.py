"""Marks for tests of what cannot happen on Windows."""

import sys

import pytest

ON_WINDOWS = sys.platform == "win32"
removes_open_files = pytest.mark.skipif(
    ON_WINDOWS, reason="Windows lets no open file be deleted or replaced"
)
makes_links = pytest.mark.skipif(ON_WINDOWS, reason="on Windows, links need an administrator")
