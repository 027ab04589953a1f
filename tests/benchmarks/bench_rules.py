"""How often the default rules find planted faults, over 40 random instruments."""

from support.planted import faint_rates, rule_rates

SEEDS = range(100, 140)


def told(rates):
    return ", ".join(f"{kind} {rate:.1%}" for kind, rate in rates.items())


def measure():
    for size in (25, 4, 2, 1):
        yield f"wells of {size}: {told(rule_rates(SEEDS, size))}"
    yield f"flagged dim: {told(faint_rates(SEEDS))}"
