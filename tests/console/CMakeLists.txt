# They need requirements.txt, Debian's chromium and the .NET SDK 8.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
    get_filename_component(name ${script} NAME_WE)
    add_test(NAME "console: ${name}"
        COMMAND ${PROJECT_SOURCE_DIR}/hil/isolated ${Python3_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${script})
    set_tests_properties("console: ${name}" PROPERTIES SKIP_RETURN_CODE 77
        ENVIRONMENT "ALBEDO=$<TARGET_FILE:albedo>;PYTHONPATH=${PROJECT_SOURCE_DIR}/hil")
endforeach()
