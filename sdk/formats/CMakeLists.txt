file(GLOB sources CONFIGURE_DEPENDS *.cpp)
albedo_module(formats
    SOURCES ${sources}
    PUBLIC albedo_core
    PRIVATE HDF5::HDF5 plain::csv PkgConfig::isal PkgConfig::pugixml PkgConfig::turbojpeg PkgConfig::zip PNG::PNG ZLIB::ZLIB
            ${CMAKE_DL_LIBS})
set_source_files_properties(tiff.cpp PROPERTIES
    COMPILE_DEFINITIONS ALBEDO_TIFF_LIBRARY="libtiff.so.6" INCLUDE_DIRECTORIES "${tiff_INCLUDE_DIRS}")
