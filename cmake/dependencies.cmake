find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Boost 1.74 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt 9 REQUIRED)
find_package(HDF5 1.10.5 REQUIRED COMPONENTS C)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(flatbuffers REQUIRED IMPORTED_TARGET flatbuffers>=2.0)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy>=1.0.3)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal>=2.30)
pkg_check_modules(openblas REQUIRED IMPORTED_TARGET openblas>=0.3.21)
pkg_check_modules(tiff REQUIRED libtiff-4>=4.5)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg>=2.1)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus>=3.3)
pkg_check_modules(usb REQUIRED IMPORTED_TARGET libusb-1.0>=1.0.26)
pkg_check_modules(pugixml REQUIRED IMPORTED_TARGET pugixml>=1.13)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip>=1.7)
find_program(FLATC flatc REQUIRED)

# Every user of Eigen must agree on this, since they share its templates.
target_compile_definitions(Eigen3::Eigen INTERFACE EIGEN_USE_BLAS)
target_link_libraries(Eigen3::Eigen INTERFACE PkgConfig::openblas)

# libcsv has no package file, and Debian's one for OpenCV comes only with all of its modules.
function(albedo_find_plain library header)
    find_library(${library}_LIBRARY ${library} REQUIRED)
    find_path(${library}_INCLUDE_DIR ${header} PATH_SUFFIXES opencv4 REQUIRED)
    add_library(plain::${library} UNKNOWN IMPORTED)
    set_target_properties(plain::${library} PROPERTIES
        IMPORTED_LOCATION ${${library}_LIBRARY}
        INTERFACE_INCLUDE_DIRECTORIES ${${library}_INCLUDE_DIR}
        INTERFACE_LINK_LIBRARIES "${ARGN}")
endfunction()
albedo_find_plain(csv csv.h)
albedo_find_plain(opencv_core opencv2/core.hpp)
albedo_find_plain(opencv_imgproc opencv2/imgproc.hpp plain::opencv_core)
