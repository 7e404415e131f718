include(ExternalProject)
ExternalProject_Add(firmware
    SOURCE_DIR ${PROJECT_SOURCE_DIR}/firmware-protocol/ports/cortex-m3 BINARY_DIR ${PROJECT_BINARY_DIR}/firmware
    BUILD_ALWAYS ON INSTALL_COMMAND "")

add_executable(virtual-gadget gadget/main.cpp ../firmware-protocol/ports/linux-usb/gadget.cpp)
target_include_directories(virtual-gadget PRIVATE ../firmware-protocol/ports/linux-usb)
target_link_libraries(virtual-gadget PRIVATE albedo_sdk)

function(hil_test name)
    add_test(NAME "emulated: ${name}" WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} COMMAND ${ARGN})
    set_tests_properties("emulated: ${name}" PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT ALBEDO=$<TARGET_FILE:albedo>)
endfunction()

set(pytest ${CMAKE_CURRENT_SOURCE_DIR}/isolated ${Python3_EXECUTABLE} -B -m pytest -q -p no:cacheprovider)
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
    get_filename_component(name ${script} NAME_WE)
    hil_test(${name} ${pytest} ${script})
endforeach()

hil_test("every bench" ${pytest} test_bench.py --benches all)
hil_test("200 kills" ${pytest} test_storage_faults.py -k kill --rounds 100)
hil_test("200 replugs on a real USB stack" ${CMAKE_CURRENT_SOURCE_DIR}/kernel-usb/boot
    ${PROJECT_SOURCE_DIR}/build/kernel ${PROJECT_SOURCE_DIR}/build/hil ${Python3_EXECUTABLE} --rounds 200)
set_tests_properties("emulated: every bench" "emulated: 200 kills" "emulated: 200 replugs on a real USB stack" PROPERTIES LABELS slow)
