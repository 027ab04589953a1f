"""What the tests and benchmarks share: generated data, stand-ins and references."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
