"""The denoiser's CPU time, by chunk length and number of channels.

FIRPROOF_JIT=off python benchmarks/denoise_speed.py
"""

import time

import numpy as np

from firproof import Denoiser

RATE = 48_000
# Channels, samples in a chunk, chunks.
SHAPES = [(1, 240_000, 1), (2, 120_000, 1), (64, 4096, 1), (1000, 100, 1)]
SHAPES += [(1, 1024, 50), (1, 256, 100), (1, 64, 200), (1, 1, 500), (64, 1, 100)]


def seconds(chunks):
    stream, start = Denoiser(1.0), time.process_time()
    for chunk in chunks:
        stream.process(chunk)
    return time.process_time() - start


if __name__ == "__main__":
    print("| channels | chunk | µs a sample and channel | times real time at 48 kHz |")
    for channels, length, count in SHAPES:
        chunks = np.random.default_rng(0).standard_normal((count, channels, length))
        best = min(seconds(chunks) for _ in range(3))
        speed = count * length / RATE / best
        print(f"| {channels:,} | {length:,} | {1e6 * best / chunks.size:.1f} | {speed:.2g} |")
