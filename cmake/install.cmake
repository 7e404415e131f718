option(ALBEDO_INSTALL "Make install rules" ${PROJECT_IS_TOP_LEVEL})
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# albedo_use_system_runtime(TARGET)
#
# A compiler that is newer than the system has a C++ runtime that other computers lack. So the target links the
# system's oldest, and carries the few functions that are missing from it.
function(albedo_use_system_runtime target)
    file(GLOB runtimes /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/libstdc++.so.6.0.[0-9][0-9])
    list(POP_FRONT runtimes runtime)
    if(runtime AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_CROSSCOMPILING)
        target_link_libraries(${target} PRIVATE -Wl,${runtime})  # CMake would reduce a bare path to its name.
        target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--exclude-libs,libstdc++.a,--gc-sections)
    endif()
endfunction()

# albedo_install(COMPONENT TARGET PKG_CONFIG name DESCRIPTION text HEADERS folder...)
#
# Installs a target as a component of find_package(albedo) and for pkg-config. Each component brings the package's own
# files, so that it also works alone. Whatever is installed may be moved afterwards.
function(albedo_install component target)
    if(NOT ALBEDO_INSTALL)
        return()
    endif()
    cmake_parse_arguments(arg "" "PKG_CONFIG;DESCRIPTION" "HEADERS" ${ARGN})
    set(templates ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    set(package ${CMAKE_INSTALL_LIBDIR}/cmake/albedo)
    install(TARGETS ${target} EXPORT albedo-${component} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT albedo-${component} NAMESPACE albedo:: FILE albedo-${component}-targets.cmake DESTINATION ${package})
    list(TRANSFORM arg_HEADERS APPEND /albedo)
    install(DIRECTORY ${arg_HEADERS} TYPE INCLUDE)

    write_basic_package_version_file(albedo-config-version.cmake COMPATIBILITY SameMinorVersion)
    install(FILES ${templates}/albedo-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/albedo-config-version.cmake DESTINATION ${package})

    file(RELATIVE_PATH includes ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    get_target_property(library ${target} OUTPUT_NAME)
    if(library)
        set(libs "-L\${libdir} -l${library}")
    else()
        set(libs "")
    endif()
    configure_file(${templates}/albedo.pc.in ${arg_PKG_CONFIG}.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${arg_PKG_CONFIG}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
    install(FILES ${templates}/../LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/albedo)
endfunction()
