find_package(Python3 3.14 REQUIRED COMPONENTS Interpreter Development.SABIModule)

set(package ${CMAKE_CURRENT_BINARY_DIR}/albedo)
albedo_wrapper(albedo_python_native python -keyword -w314,511 -interface _native)
target_link_libraries(albedo_python_native PRIVATE Python3::SABIModule)
target_compile_definitions(albedo_python_native PRIVATE SWIG_TYPE_TABLE=albedo Py_LIMITED_API=0x030E0000)
set_target_properties(albedo_python_native PROPERTIES
    PREFIX "" OUTPUT_NAME _native.abi3 LIBRARY_OUTPUT_DIRECTORY ${package})

add_custom_target(albedo_python ALL DEPENDS albedo_python_native
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/albedo ${package})
