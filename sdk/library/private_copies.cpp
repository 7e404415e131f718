// What Debian's archives of HDF5, OpenCV and OpenBLAS need to become part of a shared library.
#include <algorithm>
#include <cstddef>
#include <cstdio>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names are not ours to choose
extern "C" {

// HDF5's archive was compiled for programs, and so reaches only variables of the file that it is linked into.
extern std::FILE* __real_stdout;
extern std::FILE* __real_stderr;
std::FILE* __wrap_stdout;
std::FILE* __wrap_stderr;

[[gnu::constructor(101)]] static void copy_streams() {
    __wrap_stdout = __real_stdout;
    __wrap_stderr = __real_stderr;
}

/// Or else OpenBLAS starts threads as it loads, which spin for a tenth of a second and are never used.
int __wrap_openblas_num_threads_env() {
    return 1;
}

/// Tells OpenCV that there is no OpenGL, which Albedo never asks it for.
void* glXGetProcAddressARB(const unsigned char* /*name*/) {
    return nullptr;
}

/// Fortran's `//`, which is all that LAPACK takes from its runtime here. The result is cut, or padded with
/// blanks.
void _gfortran_concat_string(std::size_t size, char* result, std::size_t left_size, const char* left,
                             std::size_t right_size, const char* right) {
    const std::size_t from_left = std::min(size, left_size);
    char* end = std::copy_n(left, from_left, result);
    end = std::copy_n(right, std::min(size - from_left, right_size), end);
    std::fill(end, result + size, ' ');
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
