"""How often the default rules find planted faults, over 40 random instruments."""

from planted import rule_rates


def measure():
    yield ", ".join(f"{kind} {rate:.1%}" for kind, rate in rule_rates(range(100, 140)).items())
