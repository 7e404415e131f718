albedo_module(formats
    SOURCES chunk_codec.cpp csv_grid.cpp csv_table.cpp envi.cpp envi_header.cpp hdf5.cpp headings.cpp nexus.cpp photos.cpp
            png.cpp registry.cpp tiff.cpp
    PUBLIC albedo_core
    PRIVATE HDF5::HDF5 plain::csv PkgConfig::isal PkgConfig::turbojpeg PNG::PNG ZLIB::ZLIB ${CMAKE_DL_LIBS})
set_source_files_properties(tiff.cpp PROPERTIES
    COMPILE_DEFINITIONS ALBEDO_TIFF_LIBRARY="libtiff.so.6" INCLUDE_DIRECTORIES "${tiff_INCLUDE_DIRS}")
