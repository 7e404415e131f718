# This folder also builds alone, for a device that needs nothing else of Albedo.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    cmake_minimum_required(VERSION 4.4)
    include(../../cmake/version.cmake)
    project(albedo-predict VERSION ${ALBEDO_VERSION} LANGUAGES CXX)
    set(CMAKE_CXX_STANDARD 20)  # The cross compilers of devices are older than the SDK's.
    set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
    include(../../cmake/install.cmake)
    include(../../cmake/module.cmake)
endif()

# FlatBuffers and Boost.CRC are only headers, and so is Highway where it need not choose an instruction set.
find_program(FLATC flatc REQUIRED)
find_path(FLATBUFFERS_HEADERS flatbuffers/flatbuffers.h REQUIRED)
find_path(BOOST_HEADERS boost/crc.hpp REQUIRED)
find_path(HIGHWAY_HEADERS hwy/highway.h REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${generated}/model_generated.h DEPENDS model.fbs
    COMMAND ${FLATC} --cpp --gen-object-api --scoped-enums -o ${generated} ${CMAKE_CURRENT_SOURCE_DIR}/model.fbs)

albedo_module(predict
    SOURCES c_api.cpp kernels.cpp operators.cpp predictor.cpp runner.cpp ${generated}/model_generated.h
    APART kernels.cpp)
target_include_directories(albedo_predict PUBLIC include)
target_include_directories(albedo_predict SYSTEM PUBLIC ${generated} ${FLATBUFFERS_HEADERS} PRIVATE ${BOOST_HEADERS} ${HIGHWAY_HEADERS})
set_target_properties(albedo_predict PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    find_library(HIGHWAY_LIBRARY hwy REQUIRED)
    target_link_libraries(albedo_predict PRIVATE ${HIGHWAY_LIBRARY})
else()
    target_compile_definitions(albedo_predict PRIVATE HWY_COMPILE_ONLY_STATIC)
endif()

# What programs link: the C API alone.
add_library(albedo_runtime SHARED $<TARGET_OBJECTS:albedo_predict>)
add_library(albedo::predict ALIAS albedo_runtime)
target_include_directories(albedo_runtime INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(albedo_runtime PRIVATE ${HIGHWAY_LIBRARY})
# It leaves out what only the SDK calls, such as the code for blocks.
target_compile_options(albedo_predict PRIVATE -ffunction-sections -fdata-sections)
target_link_options(albedo_runtime PRIVATE -Wl,--gc-sections)
albedo_use_system_runtime(albedo_runtime)
set_target_properties(albedo_runtime PROPERTIES OUTPUT_NAME albedo-predict EXPORT_NAME predict
    VERSION ${PROJECT_VERSION} SOVERSION 0 LINKER_LANGUAGE CXX)
albedo_install(predict albedo_runtime PKG_CONFIG albedo-predict DESCRIPTION "Runs Albedo's models, through a C API" HEADERS include)
