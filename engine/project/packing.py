"""Arrays as bytes, one `.npy` file after another. The journal and the spare copy are so stored."""

import io
from collections.abc import Iterable

import numpy as np

# How every packed array starts.
START = b"\x93NUMPY"


def packed(arrays: Iterable[np.ndarray]) -> list[memoryview]:
    """What `np.save` would write, in pieces, without its copy of a whole import in memory."""
    pieces = []
    for given in arrays:
        array, head = np.asarray(given, order="C"), io.BytesIO()
        np.lib.format.write_array_header_1_0(head, np.lib.format.header_data_from_array_1_0(array))
        # Viewing it as bytes refuses Python objects.
        pieces += [head.getbuffer(), array.reshape(-1).view(np.uint8).data]
    return pieces


def unpacked(data: bytes | memoryview) -> list[np.ndarray]:
    """The arrays that were packed into these bytes."""
    stream, arrays = io.BytesIO(data), []
    while stream.tell() < len(data):
        arrays.append(np.load(stream, allow_pickle=False))
    return arrays
