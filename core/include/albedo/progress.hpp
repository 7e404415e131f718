#pragma once

#include <functional>

namespace albedo {

#ifndef SWIG
/// Told the share of a long job that is done, from 0 to 1. Calls never overlap, but may come from any thread.
/// An exception thrown here ends the job and reaches its caller.
using Progress = std::function<void(double)>;
#endif

}  // namespace albedo
