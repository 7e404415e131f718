foreach(example classify_trays measure_kernels)
    add_executable(${example} ${example}.cpp)
    target_link_libraries(${example} PRIVATE albedo::albedo)
    add_test(NAME "example ${example} runs" COMMAND ${example})
    set_tests_properties("example ${example} runs" PROPERTIES ENVIRONMENT ALBEDO_HOME=${CMAKE_CURRENT_BINARY_DIR}/home)
endforeach()

add_executable(sorter sorter.cpp)
target_link_libraries(sorter PRIVATE albedo::predict albedo::albedo)

add_subdirectory(driver)
