# What programs link: the objects of every module, behind the public headers alone.
get_property(objects GLOBAL PROPERTY ALBEDO_OBJECTS)
set(headers ${PROJECT_SOURCE_DIR}/sdk/include ${PROJECT_SOURCE_DIR}/core/include)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(albedo_api SHARED ${objects})
add_library(albedo::albedo ALIAS albedo_api)
target_include_directories(albedo_api INTERFACE "$<BUILD_INTERFACE:${headers}>")
target_compile_features(albedo_api INTERFACE cxx_std_20)  # The public headers ask no more of a program.
target_link_options(albedo_api PRIVATE LINKER:--version-script=${exports},--as-needed,--gc-sections,-Bsymbolic-functions)
set_target_properties(albedo_api PROPERTIES OUTPUT_NAME albedo EXPORT_NAME albedo VERSION ${PROJECT_VERSION} SOVERSION 0
    LINKER_LANGUAGE CXX LINK_DEPENDS ${exports} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

# As shared libraries these three bring forty more, which slow the start, and their thread settings would be the whole
# program's. The archives come first, so that --as-needed then drops the shared ones.
option(ALBEDO_PRIVATE_COPIES "Link Debian's static HDF5, OpenCV and OpenBLAS into libalbedo" ON)
if(ALBEDO_PRIVATE_COPIES)
    foreach(library libhdf5_serial.a libopencv_imgproc.a libopencv_core.a libopenblas.a sz tbb)
        find_library(ALBEDO_LIBRARY_${library} ${library} REQUIRED)
        target_link_libraries(albedo_api PRIVATE ${ALBEDO_LIBRARY_${library}})
    endforeach()
    target_sources(albedo_api PRIVATE private_copies.cpp)
    target_link_options(albedo_api PRIVATE LINKER:--wrap=stdout,--wrap=stderr,--wrap=openblas_num_threads_env)
endif()
target_link_libraries(albedo_api PRIVATE albedo_sdk)
albedo_use_system_runtime(albedo_api)

albedo_install(sdk albedo_api PKG_CONFIG albedo DESCRIPTION "SDK for multispectral heads and FT-NIR spectrometers"
    HEADERS ${headers})
# Whoever has built this can install all the libraries.
add_dependencies(albedo_api albedo_runtime)

if(PROJECT_IS_TOP_LEVEL)
    # The library looks beside itself for ONNX Runtime, which ./dev keeps outside the folder of any one preset.
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/albedo)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/build/onnxruntime/libonnxruntime.so.1
        ${PROJECT_BINARY_DIR}/lib/albedo/libonnxruntime.so.1 SYMBOLIC)
endif()
