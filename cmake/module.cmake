# albedo_module(NAME SOURCES file... [PUBLIC target...] [PRIVATE target...])
#
# Makes the library albedo_NAME from the current folder, whose headers are then included as "NAME/header.hpp".
# The folder is reached through a link that only dependents have on their include path, so an include that
# runs against the layering does not compile.
function(albedo_module name)
    cmake_parse_arguments(arg "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
    set(root ${PROJECT_BINARY_DIR}/modules/${name})
    file(MAKE_DIRECTORY ${root})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
    add_library(albedo_${name} STATIC ${arg_SOURCES})
    target_include_directories(albedo_${name} PUBLIC ${root})
    target_link_libraries(albedo_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    set_property(GLOBAL APPEND PROPERTY ALBEDO_OBJECTS $<TARGET_OBJECTS:albedo_${name}>)
endfunction()
