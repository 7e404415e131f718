#pragma once

#include <string>

namespace albedo::test {

inline const std::string head = "virtual:head?size=200&bands=3";
inline const std::string ftnir = "virtual:ftnir?seed=1";

}  // namespace albedo::test
