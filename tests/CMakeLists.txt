find_package(Catch2 2.13 REQUIRED)
include(Catch)

add_library(test_support STATIC support/main.cpp support/support.cpp)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PRIVATE ALBEDO_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC albedo_sdk Catch2::Catch2 PkgConfig::highway plain::opencv_imgproc)

# The tests' own code needs no speed, and compiles several times faster so.
function(albedo_tests name)
    list(TRANSFORM ARGN APPEND /*.cpp)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_executable(${name} ${sources})
    albedo_join_sources(${name})
    target_link_libraries(${name} PRIVATE test_support)
    target_compile_options(${name} PRIVATE -O0)
endfunction()
target_compile_options(test_support PRIVATE -O0)

albedo_tests(unit_tests calibration classification core drivers firmware-protocol kernels sdk)
catch_discover_tests(unit_tests PROPERTIES LABELS unit)

albedo_tests(streaming_tests streaming)
target_compile_options(streaming_tests PRIVATE -Og)
catch_discover_tests(streaming_tests TEST_SPEC "~[slow]" PROPERTIES LABELS streaming)
catch_discover_tests(streaming_tests TEST_SPEC "[slow]" PROPERTIES LABELS slow)

add_library(parser_targets OBJECT parsers/file_targets.cpp parsers/file_writers.cpp parsers/targets.cpp)
albedo_join_sources(parser_targets)
target_include_directories(parser_targets PUBLIC .)
target_link_libraries(parser_targets PUBLIC albedo_sdk ZLIB::ZLIB)
add_executable(parser_tests parsers/files_test.cpp parsers/parsers_test.cpp)
target_link_libraries(parser_tests PRIVATE parser_targets test_support)
target_compile_options(parser_tests PRIVATE -O0)
catch_discover_tests(parser_tests PROPERTIES LABELS unit)
add_library(fuzzer_main OBJECT parsers/fuzzer.cpp)
target_link_libraries(fuzzer_main PUBLIC parser_targets)
if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
    add_executable(fuzzer)
    target_link_libraries(fuzzer PRIVATE fuzzer_main parser_targets -fsanitize=fuzzer)
endif()

albedo_tests(accuracy_tests accuracy)
catch_discover_tests(accuracy_tests TEST_SPEC "~[slow]" PROPERTIES SKIP_RETURN_CODE 77)
catch_discover_tests(accuracy_tests TEST_SPEC "[slow]" PROPERTIES SKIP_RETURN_CODE 77 LABELS slow)

add_test(NAME "the firmware builds without a heap or exceptions"
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/firmware-protocol/freestanding.sh ${CMAKE_CXX_COMPILER} ${PROJECT_BINARY_DIR}/modules/wire)

add_test(NAME "the kernels agree on NEON" COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/kernels/neon.sh ${PROJECT_BINARY_DIR}/modules)

file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
foreach(script IN LISTS scripts)
    get_filename_component(name ${script} NAME_WE)
    add_test(NAME "command line: ${name}" COMMAND Python3::Interpreter -B -m pytest -q -p no:cacheprovider ${script})
    set_tests_properties("command line: ${name}" PROPERTIES ENVIRONMENT ALBEDO=$<TARGET_FILE:albedo>)
endforeach()

add_executable(runtime_test runtime/runtime_test.cpp)
target_link_libraries(runtime_test PRIVATE albedo::predict Threads::Threads)
target_compile_options(runtime_test PRIVATE -O0)

add_subdirectory(bindings)
add_subdirectory(console)
add_subdirectory(networks)
add_subdirectory(packages)

file(GLOB sources CONFIGURE_DEPENDS bench/native/*.cpp)
add_executable(bench ${sources})
albedo_join_sources(bench)
target_link_libraries(bench PRIVATE albedo_sdk)
add_executable(calls bench/calls/calls.cpp)
target_link_libraries(calls PRIVATE albedo::albedo albedo_core)
