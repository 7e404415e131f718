"""Raw counts to a cube and to a seed table, beside Numba and OpenCV."""

from functools import partial

import numpy as np
from limits import limit
from timing import Row, median_seconds, native, peer_script, sizes

# Bands, side, seeds, distortion and degrees of rotation.
FULL = (19, 2192, 600, 0.01, 0)
VARIANTS = {
    "_10_seeds": (19, 2192, 10, 0.01, 0),
    "_10000_seeds": (19, 2192, 10_000, 0.01, 0),
    "_distorted": (19, 2192, 600, 0.08, 0),
    "_rotated": (19, 2192, 600, 0.01, 3),
}
COVERED = 0.2  # By the seeds.


def cube_bytes(bands, side):
    """A count, a white and a dark are read, and a float is written."""
    return 10 * bands * side**2


def seed_table_bytes(bands, side):
    return 6 * (1 + COVERED * bands) * side**2


def peer_trays(bands, side, seeds, distortion, degrees):
    """Seconds for its cube and its seed table, and the objects that it finds."""
    peer = peer_script("cube")
    raw, white, dark, *_ = peer.make_scene(bands, side, seeds)
    gain = np.subtract(white, dark, dtype=np.float32)
    np.reciprocal(gain, out=gain)
    y, x = np.mgrid[:side, :side] - side / 2
    places = (x + 1j * y) * (1 + distortion * (x * x + y * y) / (side / 2) ** 2) * np.exp(1j * np.radians(degrees))
    maps = [(part + side / 2).astype(np.float32) for part in (places.real, places.imag)]
    out = np.empty(raw.shape, np.float32)
    scene = raw, dark, gain, maps, np.empty_like(out[0]), out
    jobs = partial(peer.tuned_cube, *scene), partial(peer.tuned_job, *scene)
    objects = peer.tuned_job(*scene)  # First, so that no timed run compiles it or touches `out`.
    return *map(median_seconds, jobs), objects


def rows():
    scenes = dict(sizes((5, 1001, 50, 0.01, 0), FULL, (200, 2137, 600, 0.01, 0)))
    for suffix, scene in (scenes | VARIANTS if "" in scenes else scenes).items():
        ours = native("tray", *scene)
        cube, table, seeds = peer_trays(*scene)
        yield Row(f"cube{suffix}", ours["cube"], cube, limit(cube_bytes(*scene[:2])))
        note = f"{ours['seeds']:.0f} objects; the peer's {seeds}"
        yield Row(f"seed_table{suffix}", ours["seed_table"], table, limit(seed_table_bytes(*scene[:2])), note)
