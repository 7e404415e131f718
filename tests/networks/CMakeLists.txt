# `./dev test --full` makes this environment.
add_test(NAME "networks against timm"
    COMMAND ${PROJECT_SOURCE_DIR}/build/timm/bin/python -B -m pytest -qs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties("networks against timm" PROPERTIES LABELS slow TIMEOUT 7200 ENVIRONMENT ALBEDO=$<TARGET_FILE:albedo>)
