add_subdirectory(formats)
add_subdirectory(imaging)
add_subdirectory(report)

# The default profile is compiled in.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS qualification/profile.toml)
file(READ qualification/profile.toml profile)
file(CONFIGURE OUTPUT default_profile.inc CONTENT "R\"toml(@profile@)toml\"" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS
    *.cpp acquisition/*.cpp backbones/*.cpp lots/*.cpp measurement/*.cpp models/*.cpp qualification/*.cpp records/*.cpp
    storage/*.cpp)
albedo_module(sdk
    SOURCES ${sources}
    PUBLIC albedo_calibration albedo_drivers albedo_formats albedo_imaging albedo_report albedo_train albedo_virtual
    PRIVATE Boost::headers albedo_eigen nlohmann_json::nlohmann_json PkgConfig::isal PkgConfig::toml ${CMAKE_DL_LIBS})
target_include_directories(albedo_sdk PUBLIC include PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS ALBEDO_VERSION="${PROJECT_VERSION}")

add_subdirectory(library)
