file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
    get_filename_component(name ${script} NAME_WE)
    add_test(NAME "emulated: ${name}"
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/isolated ${Python3_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${script})
    set_tests_properties("emulated: ${name}" PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT ALBEDO=$<TARGET_FILE:albedo>)
endforeach()
