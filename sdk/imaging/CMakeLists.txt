albedo_module(imaging
    SOURCES background.cpp image.cpp motion.cpp outline.cpp overlay.cpp seeds.cpp spectra.cpp
    PUBLIC albedo_core
    PRIVATE plain::opencv_imgproc)
