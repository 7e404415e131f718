albedo_module(calibration
    SOURCES averaging.cpp band_identity.cpp correction.cpp defects.cpp dots.cpp flat_field.cpp fourier.cpp geometry.cpp
            interferogram.cpp lattice.cpp lens.cpp performance.cpp plate_map.cpp scan_references.cpp
            spectrum_references.cpp strobe_response.cpp
    APART correction.cpp
    PUBLIC albedo_core
    PRIVATE albedo_eigen PkgConfig::highway plain::opencv_imgproc)
# Checking each complex product for infinities would take longer than the product.
target_compile_options(albedo_calibration PRIVATE -fcx-limited-range)
