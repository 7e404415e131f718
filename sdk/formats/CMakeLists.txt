file(GLOB sources CONFIGURE_DEPENDS *.cpp)
albedo_module(formats
    SOURCES ${sources}
    APART highest.cpp
    PUBLIC albedo_core
    PRIVATE HDF5::HDF5 plain::csv PkgConfig::highway PkgConfig::isal PkgConfig::pugixml PkgConfig::turbojpeg PkgConfig::zip
            PNG::PNG ZLIB::ZLIB $<COMPILE_ONLY:PkgConfig::tiff> ${CMAKE_DL_LIBS})
