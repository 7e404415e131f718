#include "train/recipe.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/toml.hpp"
#include "train/steps.hpp"

namespace albedo::train {
namespace {

constexpr std::size_t most_choices = 10'000;

/// A value, or each value of a list.
std::vector<const toml::node*> each(const toml::node& node) {
    if (!node.is_array()) return {&node};
    std::vector<const toml::node*> items;
    for (const toml::node& item : *node.as_array()) items.push_back(&item);
    if (items.empty()) fail(ErrorCode::format, "line {}: the list is empty", node.source().begin.line);
    return items;
}

std::vector<double> values_of(const Setting& setting, const toml::table& table) {
    const toml::node* given = table.get(setting.name);
    if (!given && setting.defaults.empty())
        fail(ErrorCode::format, "line {}: the step needs '{}'", table.source().begin.line, setting.name);
    if (!given) return setting.defaults;
    std::vector<double> values;
    for (const toml::node* item : each(*given)) {
        const auto value = item->value<double>();
        if (!value || !(*value >= setting.lowest && *value <= setting.highest) ||
            (setting.whole && *value != std::floor(*value)))
            fail(ErrorCode::format, "line {}: '{}' must be a {}number from {} to {}",
                 item->source().begin.line, setting.name, setting.whole ? "whole " : "", setting.lowest,
                 setting.highest);
        values.push_back(*value);
    }
    return values;
}

/// Every combination of the values in `table`.
Choices expand(const Kind& kind, const toml::table& table) {
    std::vector<std::string> known{"use"};
    Choices steps{{kind.name}};
    for (const Setting& setting : kind.settings) {
        known.push_back(setting.name);
        Choices longer;
        for (const Step& step : steps)
            for (const double value : values_of(setting, table))
                longer.emplace_back(step).settings[setting.name] = value;
        if (longer.size() > most_choices)
            fail(ErrorCode::format, "{} has over {} combinations", kind.name, most_choices);
        steps = std::move(longer);
    }
    for (const auto& [key, value] : table)
        if (std::ranges::count(known, key.str()) == 0)
            fail(ErrorCode::format, "line {}: {} has no setting '{}'; it takes: {}",
                 value.source().begin.line, kind.name, key.str(), join(known));
    return steps;
}

Choices parse_place(const toml::node& place) {
    const toml::node* alternatives =
        place.is_table() && place.as_table()->size() == 1 ? place.as_table()->get("any") : nullptr;
    Choices choices;
    for (const toml::node* item : each(alternatives ? *alternatives : place)) {
        const toml::table* table = item->as_table();
        if (!table || !table->contains("use"))
            fail(ErrorCode::format, "line {}: a step needs 'use', or only 'any'", item->source().begin.line);
        for (const toml::node* use : each(*table->get("use")))
            std::ranges::move(expand(kind_named(use->value_or<std::string>("")), *table),
                              std::back_inserter(choices));
    }
    return choices;
}

}  // namespace

Recipe parse_recipe(const std::string& text) {
    const toml::table file = parse_toml(text);
    Recipe recipe;
    for (const auto& [key, value] : file) {
        if (key == "step") {
            for (const toml::node* place : each(value)) recipe.places.push_back(parse_place(*place));
        } else if (key == "folds") {
            recipe.folds = static_cast<std::size_t>(values_of({"folds", {}, 2, 100}, file).front());
        } else {
            fail(ErrorCode::format, "line {}: a recipe has 'folds' and [[step]], not '{}'",
                 value.source().begin.line, key.str());
        }
    }
    if (recipe.places.empty()) fail(ErrorCode::format, "the recipe has no [[step]]");
    for (const Choices& place : recipe.places)
        for (const Step& step : place)
            if ((kind_named(step.use).classify != nullptr) != (&place == &recipe.places.back()))
                fail(
                    ErrorCode::format,
                    "'{}' is out of place: the last step, and no other, must be a classifier or a regression",
                    step.use);
    return recipe;
}

Recipe load_recipe(const std::string& name) {
    static const std::map<std::string, std::string> built_in{
#include "built_in_recipes.inc"
    };
    if (built_in.contains(name)) return parse_recipe(built_in.at(name));
    if (std::error_code ignored; !std::filesystem::exists(name, ignored)) {
        std::vector<std::string> names(built_in.size());
        std::ranges::transform(built_in, names.begin(), [](const auto& entry) { return entry.first; });
        fail(ErrorCode::usage, "the recipe '{}' is neither a file nor one of: {}", name, join(names));
    }
    const std::string text = read_text(name);
    return concerning(name, [&] { return parse_recipe(text); });
}

std::string recipe_text(const std::vector<Step>& steps) {
    std::vector<std::string> tables;
    for (const Step& step : steps) {
        if (step.use == "none") continue;
        std::string& table = tables.emplace_back(fmt::format("[[step]]\nuse = \"{}\"\n", step.use));
        for (const auto& [name, value] : step.settings) table += fmt::format("{} = {}\n", name, value);
    }
    return join(tables, "\n");
}

}  // namespace albedo::train
