file(GLOB sources CONFIGURE_DEPENDS *.cpp)
albedo_module(formats
    SOURCES ${sources}
    PUBLIC albedo_core
    PRIVATE HDF5::HDF5 plain::csv PkgConfig::isal PkgConfig::pugixml PkgConfig::turbojpeg PkgConfig::zip PNG::PNG ZLIB::ZLIB
            $<COMPILE_ONLY:PkgConfig::tiff> ${CMAKE_DL_LIBS})
