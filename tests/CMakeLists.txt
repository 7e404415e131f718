add_executable(bench bench/bench.cpp)
target_link_libraries(bench PRIVATE albedo_sdk)
