add_subdirectory(predict)
add_subdirectory(train)
