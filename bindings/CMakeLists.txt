set(ALBEDO_BINDINGS "" CACHE STRING "Any of python;java;csharp")
if(NOT ALBEDO_BINDINGS)
    return()
endif()

find_program(SWIG_EXECUTABLE swig HINTS ${PROJECT_SOURCE_DIR}/build/swig/bin REQUIRED)
find_package(SWIG 4.5 REQUIRED)
find_package(Python3 3.14 REQUIRED COMPONENTS Interpreter)

set(bindings ${CMAKE_CURRENT_SOURCE_DIR})
set(header_folders ${PROJECT_SOURCE_DIR}/core/include ${PROJECT_SOURCE_DIR}/sdk/include)
list(TRANSFORM header_folders APPEND /albedo/*.hpp OUTPUT_VARIABLE patterns)
file(GLOB interface CONFIGURE_DEPENDS ${patterns} *.i)
file(GLOB generator CONFIGURE_DEPENDS generate/*.py)

# SWIG follows the includes of albedo.hpp, and passes over the standard headers (201).
list(TRANSFORM header_folders PREPEND -I OUTPUT_VARIABLE includes)
set(swig ${SWIG_EXECUTABLE} -c++ -includeall -ignoremissing -w201 -Werror ${includes} -I${bindings})

set(description ${CMAKE_CURRENT_BINARY_DIR}/api.xml)
add_custom_command(OUTPUT ${description} DEPENDS ${interface}
    COMMAND ${swig} -python -DDESCRIBE -doxygen -keyword -w314,560 -xmlout ${description} -o described.cpp ${bindings}/albedo.i)
add_custom_target(albedo_description DEPENDS ${description})

# albedo_wrapper(TARGET LANGUAGE SWIG_OPTION...) makes the native library of the language in the current folder, and
# its generated sources in wrapped.
function(albedo_wrapper target language)
    set(here ${CMAKE_CURRENT_BINARY_DIR})
    add_custom_command(OUTPUT wrapper.cpp DEPENDS ${description} ${generator} language.i
        COMMAND ${CMAKE_COMMAND} -E rm -rf wrapped own
        COMMAND ${CMAKE_COMMAND} -E make_directory wrapped own
        COMMAND ${CMAKE_COMMAND} -E chdir ${bindings} ${Python3_EXECUTABLE} -B -m generate ${description} ${language} ${here}
        COMMAND ${swig} -${language} ${ARGN} -I${here} -I${CMAKE_CURRENT_SOURCE_DIR} -outdir wrapped -o wrapper.cpp ${bindings}/albedo.i
        COMMAND ${CMAKE_COMMAND} -E copy_directory own wrapped)
    add_library(${target} MODULE ${here}/wrapper.cpp)
    add_dependencies(${target} albedo_description)
    target_include_directories(${target} PRIVATE ${bindings})
    target_link_libraries(${target} PRIVATE albedo::albedo)
    albedo_use_system_runtime(${target})
    target_compile_options(${target} PRIVATE -O1 -fno-strict-aliasing -Wno-unused-parameter -Wno-maybe-uninitialized)
    set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

foreach(language IN LISTS ALBEDO_BINDINGS)
    add_subdirectory(${language})
endforeach()
