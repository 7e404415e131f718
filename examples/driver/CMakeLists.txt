cmake_minimum_required(VERSION 4.4)
project(acme_driver CXX)

if(NOT TARGET albedo::plugin)
    find_package(albedo REQUIRED)
endif()

add_library(acme MODULE acme.cpp)
target_link_libraries(acme PRIVATE albedo::plugin)
set_target_properties(acme PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
