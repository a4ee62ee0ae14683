"""QC-MDPC arithmetic on Python integers, and the paper's decoder D2, written for clarity alone."""

import struct


def vector(positions):
    return sum(1 << p for p in positions)


def ones(a):
    return [i for i in range(a.bit_length()) if a >> i & 1]


def times(a, positions, r):
    product = 0
    for p in positions:
        product ^= a << p
    return (product ^ product >> r) & ((1 << r) - 1)


def pack(a, r):
    return a.to_bytes((r + 7) // 8, "little")


def unpack(data):
    return int.from_bytes(data, "little")


def sample(data, bound):
    words = struct.unpack(f"<{len(data) // 4}I", data)
    later = []
    for i, word in zip(reversed(range(len(words))), words, strict=True):
        candidate = i + (word * (bound - i) >> 32)
        later.append(i if candidate in later else candidate)
    return later[::-1]


def decode_d2(c0, c1, key, r, thresholds):
    """The message and the delta that found it, or None twice."""
    received = times(c0, key[0], r) ^ times(c1, key[1], r)
    everything = (1 << r) - 1
    for delta in range(6):
        syndrome, message = received, c0
        for iteration in range(10):
            threshold = thresholds[min(iteration, len(thresholds) - 1)] + delta
            for block, positions in enumerate(key):
                column = vector(positions)
                for j in range(r):
                    if (syndrome & column).bit_count() >= threshold:
                        syndrome ^= column
                        message ^= (block == 0) << j
                    column = (column << 1 & everything) | column >> (r - 1)
            if syndrome == 0:
                return message, delta
    return None, None
