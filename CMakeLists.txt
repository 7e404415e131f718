cmake_minimum_required(VERSION 3.25)
project(albedo VERSION 0.1.0 LANGUAGES C CXX)

option(ALBEDO_TESTS "Build the tests, the examples and the benchmark" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -fno-math-errno)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 raises these falsely, inside std::string and for nested aggregates.
    add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()

include(cmake/dependencies.cmake)
include(cmake/module.cmake)

add_subdirectory(core)
add_subdirectory(firmware-protocol)
add_subdirectory(drivers)
add_subdirectory(calibration)
add_subdirectory(classification)
add_subdirectory(sdk)
add_subdirectory(apps)
