add_executable(albedo albedo/calibration_commands.cpp albedo/demo.cpp albedo/driver_commands.cpp albedo/file_commands.cpp albedo/instrument_commands.cpp albedo/main.cpp
    albedo/model_commands.cpp albedo/terminal.cpp)
target_link_libraries(albedo PRIVATE albedo::albedo CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
install(TARGETS albedo)
