"""Real photos of dots to their fit, beside Discorpy."""

import warnings
from functools import partial

from discorpy.losa import loadersaver
from discorpy.prep import preprocessing as prep
from discorpy.proc import processing as proc
from timing import Row, command_seconds, seconds, shared


def peer_fit(path):
    """The steps of its own manual, with its defaults."""
    dots = prep.binarization(prep.normalization_fft(loadersaver.load_image(str(path)), sigma=5))
    size, pitch = prep.calc_size_distance(dots)
    dots = prep.select_dots_based_ratio(prep.select_dots_based_size(dots, size))
    lines = prep.group_dots_hor_lines(dots, prep.calc_hor_slope(dots), pitch)
    columns = prep.group_dots_ver_lines(dots, prep.calc_ver_slope(dots), pitch)
    proc.calc_coef_backward(lines, columns, *proc.find_cod_coarse(lines, columns), 5)


def rows():
    warnings.simplefilter("ignore")
    for key, number in {"geometry_small": "05", "geometry": "01"}.items():
        path = shared(f"data/images/dots/discorpy/dot_pattern_{number}.jpg")
        yield Row(key, command_seconds("geometry", path), min(seconds(partial(peer_fit, path)) for _ in range(2)))
