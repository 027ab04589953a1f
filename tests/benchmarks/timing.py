import time


def seconds(work, repeats=3):
    """The shortest of a few runs, and what the last one returned."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def compared(what, ours, peer, theirs):
    return f"{what}: {ours:.3g} s; {peer}: {theirs:.3g} s; {theirs / ours:,.1f} times as fast"
