if(NOT ALBEDO_BINDINGS STREQUAL "python;java;csharp")
    return()
endif()

add_executable(seed_bits seed_bits.cpp)
target_link_libraries(seed_bits PRIVATE albedo::albedo fmt::fmt)
target_compile_options(seed_bits PRIVATE -O0)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
    get_filename_component(name ${script} NAME_WE)
    add_test(NAME "bindings: ${name}" COMMAND Python3::Interpreter -B -m pytest -q -p no:cacheprovider ${script})
    set_tests_properties("bindings: ${name}" PROPERTIES
        ENVIRONMENT "ALBEDO_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_BINARY_DIR}/bindings/python;DOTNET=${DOTNET}")
endforeach()
