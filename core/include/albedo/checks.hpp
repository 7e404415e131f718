#pragma once

#include <string>

namespace albedo {

enum class CheckStatus { passed, failed, skipped };

struct CheckResult {
    std::string name{};
    CheckStatus status = CheckStatus::passed;
    std::string detail{};  ///< Why it failed or was skipped.
};

}  // namespace albedo
