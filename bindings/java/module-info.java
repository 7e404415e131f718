/** Calibrated spectra, and a class for each seed, from multispectral heads and FT-NIR spectrometers. */
module albedo {
    exports albedo;
}
