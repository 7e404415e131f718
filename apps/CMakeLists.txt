file(GLOB sources CONFIGURE_DEPENDS albedo/*.cpp)
add_executable(albedo ${sources})
target_link_libraries(albedo PRIVATE albedo::albedo CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
# It only parses and prints, and compiles in half the time so.
target_compile_options(albedo PRIVATE -Og)
install(TARGETS albedo)
