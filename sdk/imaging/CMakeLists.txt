file(GLOB sources CONFIGURE_DEPENDS *.cpp)
albedo_module(imaging
    SOURCES ${sources}
    PUBLIC albedo_core
    PRIVATE plain::opencv_imgproc)
