# The value types that are also part of the public API.
add_library(albedo_types INTERFACE)
target_include_directories(albedo_types INTERFACE include)

albedo_module(core
    SOURCES address.cpp axis.cpp buffer_pool.cpp cube.cpp files.cpp large_pages.cpp parallel.cpp resampling.cpp
            statistics.cpp table.cpp text.cpp
    PUBLIC albedo_types fmt::fmt Threads::Threads
    PRIVATE Boost::headers)
