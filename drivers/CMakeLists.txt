add_subdirectory(virtual)

albedo_module(drivers
    SOURCES open/link.cpp open/open_device.cpp open/server.cpp transports/byte_stream.cpp transports/sockets.cpp
    PUBLIC albedo_core albedo_wire
    PRIVATE Boost::headers PkgConfig::isal)
