add_subdirectory(virtual)

# All that a plug-in needs.
add_library(albedo_plugin INTERFACE)
add_library(albedo::plugin ALIAS albedo_plugin)
set_target_properties(albedo_plugin PROPERTIES EXPORT_NAME plugin)
target_include_directories(albedo_plugin INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(albedo_plugin INTERFACE cxx_std_20)
albedo_install(plugin albedo_plugin PKG_CONFIG albedo-plugin DESCRIPTION "Headers for drivers of Albedo" HEADERS include)

albedo_module(drivers
    SOURCES conformance/burst_checks.cpp conformance/head_checks.cpp conformance/probe.cpp
            conformance/spectrometer_checks.cpp conformance/suite.cpp
            coolled/coolled.cpp device.cpp gardasoft/gardasoft.cpp neospectra/neospectra.cpp ocean/ocean.cpp
            open/link.cpp open/open_device.cpp open/open_lamp.cpp open/server.cpp opus/opus.cpp
            plugins/host.cpp plugins/loader.cpp plugins/plugin_device.cpp registry.cpp
            rig/rig_file.cpp rig/stepped_head.cpp
            transports/byte_stream.cpp transports/dialogue.cpp transports/recording.cpp transports/serial.cpp
            transports/sockets.cpp transports/usb.cpp
    PUBLIC albedo_core albedo_wire
    PRIVATE albedo_plugin Boost::headers PkgConfig::isal PkgConfig::toml PkgConfig::usb ${CMAKE_DL_LIBS})

pkg_check_modules(aravis IMPORTED_TARGET aravis-0.8>=0.8.26)
if(aravis_FOUND)
    add_library(genicam MODULE genicam/genicam.cpp)
    target_link_libraries(genicam PRIVATE albedo_plugin PkgConfig::aravis)
    albedo_use_system_runtime(genicam)
    set_target_properties(genicam PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/albedo)
else()
    message(STATUS "Without Aravis 0.8, the genicam plug-in is left out")
endif()

if(ALBEDO_INSTALL)
    install(FILES 70-albedo.rules DESTINATION lib/udev/rules.d)
    if(aravis_FOUND)
        install(TARGETS genicam DESTINATION ${CMAKE_INSTALL_LIBDIR}/albedo OPTIONAL)
    endif()
endif()
