set(environment ALBEDO=$<TARGET_FILE:albedo> ALBEDO_BUILD=${PROJECT_BINARY_DIR} ALBEDO_PACKAGES=${PROJECT_BINARY_DIR}/packages)

function(package_test name)
    add_test(NAME "packages: ${name}" COMMAND Python3::Interpreter -B -m pytest -q -rs -p no:cacheprovider
        -o tmp_path_retention_policy=failed ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
    set_tests_properties("packages: ${name}" PROPERTIES ENVIRONMENT "${environment}" ${ARGN})
endfunction()

foreach(name install licences manual)
    package_test(${name})
endforeach()

add_test(NAME "packages: they build" COMMAND ${PROJECT_SOURCE_DIR}/packaging/build)
set_tests_properties("packages: they build" PROPERTIES ENVIRONMENT "${environment}" LABELS slow FIXTURES_SETUP packages)
foreach(name debian jar nupkg wheel)
    package_test(${name} LABELS slow FIXTURES_REQUIRED packages)
endforeach()

package_test(bundle LABELS slow)
# Each of these compiles all of Albedo.
foreach(name fetch_content pip_install readme)
    package_test(${name} LABELS slow TIMEOUT 14400)
endforeach()
