pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib>=0.11)

# The console's page and the description of its API are compiled in.
file(GLOB page CONFIGURE_DEPENDS console/page/*.css console/page/*.html console/page/*.js console/page/*.svg)
set(embedded "")
foreach(path IN LISTS page ITEMS ${CMAKE_CURRENT_SOURCE_DIR}/console/openapi.json)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    get_filename_component(name ${path} NAME)
    file(READ ${path} content)
    string(APPEND embedded "File{\"${name}\", R\"embedded(${content})embedded\"},\n")
endforeach()
file(CONFIGURE OUTPUT console_files.inc CONTENT "@embedded@" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS albedo/*.cpp console/*.cpp results/*.cpp)
add_executable(albedo ${sources})
albedo_join_sources(albedo)
target_include_directories(albedo PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(albedo PRIVATE
    albedo::albedo Boost::headers CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json PkgConfig::httplib PkgConfig::zip)
albedo_use_system_runtime(albedo)
# It only parses and prints, and compiles in half the time so.
target_compile_options(albedo PRIVATE -Og)
set_property(SOURCE console/pictures.cpp PROPERTY COMPILE_OPTIONS -O2)
install(TARGETS albedo)
