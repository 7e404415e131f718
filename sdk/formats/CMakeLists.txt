albedo_module(formats
    SOURCES chunk_codec.cpp csv_grid.cpp csv_table.cpp envi.cpp envi_header.cpp hdf5.cpp headings.cpp nexus.cpp png.cpp
            registry.cpp
    PUBLIC albedo_core
    PRIVATE HDF5::HDF5 plain::csv PkgConfig::isal PNG::PNG ZLIB::ZLIB)
