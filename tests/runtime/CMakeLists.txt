add_executable(runtime_test runtime_test.cpp)
target_link_libraries(runtime_test PRIVATE albedo::predict Threads::Threads)
target_compile_options(runtime_test PRIVATE -O0)
