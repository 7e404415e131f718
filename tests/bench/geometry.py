"""Real photos of dots to their fit, beside Discorpy."""

import warnings
from functools import partial

import cv2
from discorpy.losa import loadersaver
from discorpy.prep import preprocessing as prep
from discorpy.proc import processing as proc
from interfaces import everywhere
from timing import shared, sizes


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
    for suffix, (number, zoom) in sizes(("05", 1), ("01", 1), ("01", 10**0.5)):
        photo = cv2.imread(shared(f"data/images/dots/discorpy/dot_pattern_{number}.jpg"), cv2.IMREAD_GRAYSCALE)
        cv2.imwrite("dots.jpg", photo := cv2.resize(photo, None, fx=zoom, fy=zoom))
        peer = partial(peer_fit, "dots.jpg")
        yield from everywhere(f"geometry{suffix}", "geometry", "dots.jpg", peer=peer, memory=8 * photo.size)
