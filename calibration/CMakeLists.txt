albedo_module(calibration
    SOURCES averaging.cpp band_identity.cpp correction.cpp dots.cpp flat_field.cpp fourier.cpp geometry.cpp interferogram.cpp lattice.cpp
            scan_references.cpp spectrum_references.cpp
    PUBLIC albedo_core
    PRIVATE Eigen3::Eigen PkgConfig::highway plain::opencv_imgproc)
