file(GLOB sources CONFIGURE_DEPENDS *.cpp)
albedo_module(imaging
    SOURCES ${sources}
    APART sums.cpp
    PUBLIC albedo_core
    PRIVATE PkgConfig::highway plain::opencv_imgproc)
