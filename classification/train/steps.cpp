#include "train/steps.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace albedo::train {

const Kind& kind_named(const std::string& name) {
    static const std::vector<Kind> kinds = [] {
        std::vector<Kind> all = preprocessing_kinds();
        std::ranges::move(discriminant_kinds(), std::back_inserter(all));
        return all;
    }();
    const auto found = std::ranges::find(kinds, lower(name), &Kind::name);
    if (found != kinds.end()) return *found;
    std::vector<std::string> names(kinds.size());
    std::ranges::transform(kinds, names.begin(), &Kind::name);
    fail(ErrorCode::format, "there is no step '{}'; use one of: {}", name, join(names));
}

}  // namespace albedo::train
