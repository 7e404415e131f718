#include "train/steps.hpp"

#include <algorithm>
#include <numeric>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace albedo::train {

Setting one_of(const std::string& name, const std::vector<std::string>& words) {
    return {name, {0}, 0, 0, true, words};
}

const Kind& kind_named(const std::string& name) {
    static const Kinds kinds = [] {
        Kinds all;
        for (const auto more : {preprocessing_kinds, outlier_kinds, selection_kinds, relieff_kinds,
                                genetic_kinds, ensemble_kinds, pls_kinds, discriminant_kinds, likeness_kinds,
                                bayes_kinds, svm_kinds, logistic_kinds, boosting_kinds})
            std::ranges::move(more(), std::back_inserter(all));
        return all;
    }();
    const auto found = std::ranges::find(kinds, lower(name), &Kind::name);
    if (found != kinds.end()) return *found;
    std::vector<std::string> names(kinds.size());
    std::ranges::transform(kinds, names.begin(), &Kind::name);
    fail(ErrorCode::format, "there is no step '{}'; use one of: {}", name, join(names));
}

const Kind& kind_of(const Step& step) {
    return kind_named(step.use);
}

const std::string& Step::word(const std::string& name) const {
    return std::ranges::find(kind_of(*this).settings, name, &Setting::name)->words.at(count(name));
}

Index greatest(std::span<const Step> steps, const std::string& setting) {
    Index most = 0;
    for (const Step& step : steps) most = std::max(most, step.count(setting));
    return most;
}

std::vector<double> up_to(int last) {
    std::vector<double> numbers(last);
    std::iota(numbers.begin(), numbers.end(), 1);
    return numbers;
}

}  // namespace albedo::train
