# albedo_join_sources(TARGET [APART file...])
#
# Compiles the target's sources of each folder as one unit, several times faster than singly. So the names in their
# unnamed namespaces must differ. A file that Highway includes again for each instruction set must stay apart.
function(albedo_join_sources target)
    cmake_parse_arguments(arg "" "" APART ${ARGN})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE file)
        if(NOT file IN_LIST arg_APART)
            cmake_path(GET source PARENT_PATH folder)
            cmake_path(GET folder FILENAME folder)
            set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${folder})
        endif()
    endforeach()
endfunction()

# albedo_module(NAME SOURCES file... [APART file...] [PUBLIC target...] [PRIVATE target...])
#
# Makes the library albedo_NAME from the current folder, whose headers are then included as "NAME/header.hpp".
# The folder is reached through a link that only dependents have on their include path, so an include that
# runs against the layering does not compile.
function(albedo_module name)
    cmake_parse_arguments(arg "" "" "SOURCES;APART;PUBLIC;PRIVATE" ${ARGN})
    set(root ${PROJECT_BINARY_DIR}/modules/${name})
    file(MAKE_DIRECTORY ${root})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
    add_library(albedo_${name} STATIC ${arg_SOURCES})
    albedo_join_sources(albedo_${name} APART ${arg_APART})
    target_include_directories(albedo_${name} PUBLIC ${root})
    target_link_libraries(albedo_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    set_property(GLOBAL APPEND PROPERTY ALBEDO_OBJECTS $<TARGET_OBJECTS:albedo_${name}>)
endfunction()
