# A project of its own, since it has another compiler.
cmake_minimum_required(VERSION 4.4)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_CXX_COMPILER arm-none-eabi-g++)
set(CMAKE_CXX_FLAGS "-mcpu=cortex-m3 -mthumb -Os -fno-exceptions -fno-rtti")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(led_controller LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)  # The cross compilers of devices are older than the SDK's.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})  # For the linter.
add_compile_options(-Wall -Wextra -Wshadow -Werror -Wno-missing-field-initializers -ffreestanding -ffunction-sections)
include(../../../cmake/module.cmake)
add_subdirectory(../.. wire)

add_executable(led-controller.elf main.cpp mps2.cpp startup.cpp)
target_link_libraries(led-controller.elf PRIVATE albedo_wire gcc)
target_link_options(led-controller.elf PRIVATE
    -nostdlib -T${CMAKE_CURRENT_SOURCE_DIR}/memory.ld -Wl,--gc-sections,--print-memory-usage)
