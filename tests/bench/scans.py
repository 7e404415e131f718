"""Interferograms to absorbance, beside the same recipe in NumPy and SciPy, and the sorter's delay."""

from functools import partial

import numpy as np
from limits import limit
from scipy import fft
from timing import BUILD, Row, median_seconds, native, run, sizes

LOWEST, HIGHEST = 4000 / (2 * 15798), 10000 / (2 * 15798)


def made_scans(count, points):
    """Darks, whites and a kernel's scans, whose bursts wander."""
    random = np.random.default_rng(0)
    frequency = fft.rfftfreq(points)
    lamp = 2e5 * np.exp(-(((frequency - 0.22) / 0.08) ** 2) + 2j * frequency**2)
    lights = np.array([0 * lamp, lamp, lamp * (0.4 + 0.1 * np.sin(200 * frequency))])[:, None]
    delays = points / 2 + random.uniform(-3, 3, (3, count, 1))
    return fft.irfft(lights * np.exp(-2j * np.pi * frequency * delays), points) + random.normal(
        0, 1, (3, count, points)
    )


class Peer:
    def __init__(self, darks, whites, half_width):
        self.dark, self.points = darks.mean(axis=0), darks.shape[1]
        self.size = 1 << (self.points - 1).bit_length()
        self.band = slice(int(LOWEST * self.size), int(HIGHEST * self.size) + 1)
        self.radians = 2 * np.pi * fft.rfftfreq(self.size)
        white = whites[len(whites) // 2] - self.dark
        for _ in range(2):
            self.template = fft.rfft(white - white.mean(), self.size)[self.band].conj()
            white = self.average(whites)
        self.offsets = np.arange(-half_width, half_width + 1)
        self.burst = abs(white - white.mean()).argmax()
        q, angle = 1 - (self.offsets / half_width) ** 2, np.pi * self.offsets / 256
        coarse = (0.42323 + 0.49755 * np.cos(angle) + 0.07922 * np.cos(2 * angle)) * (abs(self.offsets) <= 256)
        self.windows = np.array([0.152442 - 0.136176 * q + 0.983734 * q * q, coarse])
        self.white = self.beam(white)

    def average(self, scans):
        scans = scans[(abs(scans) < 1e6).all(axis=1)] - self.dark
        bins = fft.rfft(scans - scans.mean(axis=1, keepdims=True), self.size, workers=-1)
        cross, radians = bins[:, self.band] * self.template, self.radians[self.band]
        lags = abs(fft.ifft(cross, self.size, workers=-1)).argmax(axis=1)[:, None]
        for _ in range(3):
            moved = cross * np.exp(1j * radians * lags)
            first, second = moved @ radians, moved @ radians**2
            lags = lags - (np.angle(first) * abs(first) / abs(second))[:, None]
        bins *= np.exp(1j * self.radians * lags)
        parts = bins[:, self.band].view(float)
        usual = np.median(parts, axis=0)
        gains = parts @ usual / (usual @ usual)
        residuals = np.linalg.norm(parts - np.outer(gains, usual), axis=1)
        kept = (residuals <= 1.25 * np.median(residuals)) & (abs(gains - np.median(gains)) <= 0.02)
        return fft.irfft(bins[kept].mean(axis=0))[: self.points]

    def beam(self, scan):
        size = 1 << (len(self.offsets) - 2).bit_length()
        turned = np.zeros((2, size))
        turned[:, self.offsets] = (scan - scan.mean())[self.burst + self.offsets] * self.windows
        fine, coarse = fft.rfft(turned)[:, int(np.ceil(LOWEST * size)) : int(HIGHEST * size) + 1]
        return (fine * coarse.conj()).real / abs(coarse)

    def absorbance(self, scans):
        return -np.log10(self.beam(self.average(scans)) / self.white)


def rows():
    for suffix, (count, points) in sizes((6, 2001), (32, 8100), (64, 40_001)):
        darks, whites, kernel = scans = made_scans(count, points)
        scans.tofile("scans")
        ours = native("scans", "scans", points)
        job = partial(Peer(darks, whites, int(ours["half_width"])).absorbance, kernel)
        note = f"they differ by at most {abs(job() - np.fromfile('scans.absorbance')).max():.0e}"
        # A real transform of each scan, and one back to find its lag.
        least = limit(kernel.nbytes, doubles=2 * count * 2.5 * points * np.log2(points))
        yield Row(f"absorbance{suffix}", ours["absorbance"], median_seconds(job), least, note)
    *_, delays = run(BUILD / "bin/sorter", 100, "virtual:ftnir", 10_000).splitlines()
    median, rare = (float(word) / 1000 for word in delays.split() if word[0].isdigit() and word[-1].isdigit())
    yield Row("sorter_median", median)
    yield Row("sorter_999", rare)
