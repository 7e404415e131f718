"""What an emulated instrument is looking at. The tests play the operator, and change it."""

import numpy as np


def kernel(nm):
    return 0.55 - 0.25 * np.exp(-(((nm - 1460) / 70) ** 2)) - 0.3 * np.exp(-(((nm - 1930) / 60) ** 2)) - nm / 2e4


def seed(nm):
    return 0.1 + (nm - 350) / 1200


def tile(nm):
    return 0.85 - (nm - 350) / 900


class Scene:
    def __init__(self):
        self.shown = "white"
        self.brightness = lambda: 1
        self.random = np.random.default_rng(1)

    def spectrum(self, nm):
        spectra = {"white": np.ones_like, "dark": np.zeros_like, "grey": lambda nm: 0 * nm + 0.1, "sample": kernel}
        return self.brightness() * spectra[self.shown](np.asarray(nm, float))

    def image(self, nm, width, height):
        """Dots lie 20 pixels apart, and the two seeds are 50 across."""
        y, x = np.mgrid[:height, :width]

        def discs(distance, radius, inside, outside):
            return outside + (inside - outside) * np.clip(0.5 + (radius - distance) / 1.5, 0, 1)

        if self.shown == "dots":
            return discs(np.hypot(x % 20 - 9.7, y % 20 - 10.2), 4.5, 0.05, 1)
        if self.shown == "sample":
            return discs(np.minimum(np.hypot(x - 60, y - 70), np.hypot(x - 140, y - 90)), 25, seed(nm), 0.04)
        return np.full((height, width), {"white": 1, "dark": 0, "tile": tile(nm)}[self.shown])

    def noise(self, shape, deviation):
        return self.random.normal(0, deviation, shape)
