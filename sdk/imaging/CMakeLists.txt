albedo_module(imaging
    SOURCES background.cpp image.cpp outline.cpp overlay.cpp seeds.cpp spectra.cpp
    PUBLIC albedo_core
    PRIVATE plain::opencv_imgproc)
