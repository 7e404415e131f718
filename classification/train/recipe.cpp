#include "train/recipe.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/toml.hpp"
#include "train/random.hpp"
#include "train/steps.hpp"

namespace albedo::train {
namespace {

using Routes = std::vector<Route>;

constexpr std::size_t most_pipelines = 20'000;
constexpr int deepest = 12;

[[noreturn]] void refuse(const toml::node& node, const std::string& reason) {
    fail(ErrorCode::format, "line {}: {}", node.source().begin.line, reason);
}

void check_count(std::size_t pipelines) {
    if (pipelines > most_pipelines)
        fail(ErrorCode::format, "the recipe has over {} combinations; shorten its lists", most_pipelines);
}

/// A value, or each value of a list.
std::vector<const toml::node*> each(const toml::node& node) {
    if (!node.is_array()) return {&node};
    std::vector<const toml::node*> items;
    for (const toml::node& item : *node.as_array()) items.push_back(&item);
    if (items.empty()) refuse(node, "the list is empty");
    return items;
}

std::string text_of(const toml::node& node) {
    if (!node.is_string()) refuse(node, "a name in quotes is needed");
    return node.as_string()->get();
}

double value_of(const Setting& setting, const toml::node& node) {
    if (!setting.words.empty()) {
        const auto found = std::ranges::find(setting.words, lower(node.value_or<std::string>("")));
        if (found == setting.words.end())
            refuse(node, fmt::format("'{}' must be one of: {}", setting.name, join(setting.words)));
        return static_cast<double>(found - setting.words.begin());
    }
    const auto value = node.is_number() ? node.value<double>() : std::nullopt;
    if (!value || !(*value >= setting.lowest && *value <= setting.highest) ||
        (setting.whole && *value != std::floor(*value)))
        refuse(node, fmt::format("'{}' must be a {}number from {} to {}", setting.name,
                                 setting.whole ? "whole " : "", setting.lowest, setting.highest));
    return *value;
}

std::size_t count_in(const toml::table& table, const Setting& setting) {
    const toml::node* given = table.get(setting.name);
    return static_cast<std::size_t>(given ? value_of(setting, *given) : setting.defaults.front());
}

std::vector<double> listed(const Setting& setting, const toml::table& table) {
    const toml::node* given = table.get(setting.name);
    if (!given && setting.defaults.empty()) refuse(table, fmt::format("the step needs '{}'", setting.name));
    if (!given) return setting.defaults;
    std::vector<double> values;
    for (const toml::node* item : each(*given)) values.push_back(value_of(setting, *item));
    return values;
}

double drawn(const Setting& setting, const toml::table& table, Random& random) {
    const toml::table* range = table[setting.name].as_table();
    if (!range) {
        const std::vector<double> values = listed(setting, table);
        return values[random.below(values.size())];
    }
    check_keys(*range, {"from", "to", "log"});
    if (!range->contains("from") || !range->contains("to") || !setting.words.empty())
        refuse(*range, "a range needs the numbers 'from' and 'to'");
    const double from = value_of(setting, *range->get("from"));
    const double to = value_of(setting, *range->get("to"));
    const bool logarithmic = (*range)["log"].value_or(false);
    if (logarithmic && !(from > 0 && to > 0)) refuse(*range, "a logarithmic range must lie above 0");
    const double value =
        logarithmic ? from * std::pow(to / from, random.share()) : std::lerp(from, to, random.share());
    return setting.whole ? std::round(value)
                         : std::clamp(*parse_number(fmt::format("{:.3g}", value)), std::min(from, to),
                                      std::max(from, to));
}

/// Every combination of the listed values; or, with a range among them, so many seeded draws.
std::vector<Step> expand(const Kind& kind, const toml::table& table) {
    std::vector<Step> steps(1);
    steps.front().use = kind.name;
    const auto ranged = [&](const Setting& setting) { return table[setting.name].is_table(); };
    if (table.contains("tries") || std::ranges::any_of(kind.settings, ranged)) {
        Random random;
        steps.resize(count_in(table, {"tries", {10}, 1, 1000}), Step(steps.front()));
        for (Step& step : steps)
            for (const Setting& setting : kind.settings)
                step.settings[setting.name] = drawn(setting, table, random);
        return steps;
    }
    for (const Setting& setting : kind.settings) {
        std::vector<Step> longer;
        const std::vector<double> values = listed(setting, table);
        check_count(steps.size() * values.size());
        for (const Step& step : steps)
            for (const double value : values) longer.emplace_back(step).settings[setting.name] = value;
        steps = std::move(longer);
    }
    return steps;
}

template <class Value>
std::vector<Value> joined(std::vector<Value> first, const std::vector<Value>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Routes in_turn(const Routes& firsts, const Routes& seconds) {
    Routes routes;
    std::size_t pipelines = 0;
    for (const Route& first : firsts)
        for (const Route& second : seconds) {
            check_count(pipelines += first.pipelines.size() * second.pipelines.size());
            Route& route = routes.emplace_back();
            route.names = joined(first.names, second.names);
            for (const Pipeline& start : first.pipelines)
                for (const Pipeline& end : second.pipelines) route.pipelines.push_back(joined(start, end));
        }
    return routes;
}

/// A member of a stack may also be preprocessing alone.
void check_order(const Routes& routes, bool needs_model) {
    for (const Route& route : routes) {
        const Pipeline& pipeline = route.pipelines.front();
        if (pipeline.empty())
            fail(ErrorCode::format, "the last step must be a classifier or a regression, not 'none'");
        for (const Step& step : pipeline) {
            const bool last = &step == &pipeline.back();
            if (kind_of(step).classify != nullptr ? !last : last && needs_model)
                fail(
                    ErrorCode::format,
                    "'{}' is out of place: the last step, and no other, must be a classifier or a regression",
                    step.use);
        }
    }
}

class Parser {
public:
    Parser(const toml::table* parts, Recipe search) : parts_(parts), search_(std::move(search)) {}

    Routes sequence(const toml::node& list, int depth) {
        Routes routes(1);
        routes.front().pipelines.resize(1);
        for (const toml::node* item : each(list)) routes = in_turn(routes, parse(*item, depth));
        return routes;
    }

private:
    Routes parse(const toml::node& node, int depth) {
        if (depth > deepest) refuse(node, "the steps lie too deep in each other, or a part uses itself");
        if (node.is_string()) return part(node, depth);
        const toml::table* table = node.as_table();
        if (!table || !(table->contains("use") || table->contains("any") || table->contains("steps")))
            refuse(node, "a step needs 'use', 'any' or 'steps'");
        Routes routes;
        if (const toml::node* uses = table->get("use")) {
            for (const toml::node* use : each(*uses))
                routes.push_back(single(kind_named(text_of(*use)), *table, depth));
        } else if (const toml::node* alternatives = table->get("any")) {
            check_keys(*table, {"any", "name"});
            for (const toml::node* item : each(*alternatives))
                routes = joined(std::move(routes), parse(*item, depth + 1));
        } else {
            check_keys(*table, {"steps", "name"});
            routes = sequence(*table->get("steps"), depth + 1);
        }
        if (const toml::node* name = table->get("name"))
            for (Route& route : routes) route.names.assign(text_of(*name).empty() ? 0 : 1, text_of(*name));
        return routes;
    }

    /// Parsed once, so that the search sees where two routes begin alike.
    Routes part(const toml::node& name, int depth) {
        const toml::node* found = parts_ ? parts_->get(text_of(name)) : nullptr;
        if (!found) refuse(name, fmt::format("there is no '{}' under [parts]", text_of(name)));
        if (!parsed_.contains(found)) parsed_.emplace(found, parse(*found, depth + 1));
        return parsed_.at(found);
    }

    Route single(const Kind& kind, const toml::table& table, int depth) {
        std::vector<std::string> known{"use", "name", "tries"};
        for (const Setting& setting : kind.settings) known.push_back(setting.name);
        if (kind.is(ensemble)) known.emplace_back("members");
        for (const auto& [key, value] : table)
            if (!std::ranges::contains(known, key.str()))
                refuse(value, fmt::format("{} has no setting '{}'; it takes: {}", kind.name, key.str(),
                                          join(known)));

        const auto inner = kind.is(ensemble) ? members(table, depth) : nullptr;
        Route route;
        if (kind.name == "none") return Route{.pipelines = std::vector<Pipeline>(1)};
        route.names.push_back(kind.name);
        for (Step& step : expand(kind, table)) {
            step.members = inner;
            route.pipelines.emplace_back(1, step);
        }
        return route;
    }

    std::shared_ptr<const std::vector<Recipe>> members(const toml::table& table, int depth) {
        if (!table.contains("members")) refuse(table, "the step needs 'members'");
        std::vector<Recipe> recipes;
        for (const toml::node* item : each(*table.get("members")))
            check_order(recipes.emplace_back(search_).routes = parse(*item, depth + 1), false);
        return std::make_shared<const std::vector<Recipe>>(std::move(recipes));
    }

    const toml::table* parts_;
    Recipe search_;
    std::map<const toml::node*, Routes> parsed_;
};

}  // namespace

void Recipe::keep(const std::vector<std::string>& names) {
    std::vector<std::size_t> matches(routes.size());
    for (const std::string& name : names) {
        bool found = false;
        for (std::size_t index = 0; index < routes.size(); ++index)
            if (std::ranges::contains(routes[index].names, lower(name), lower)) {
                ++matches[index];
                found = true;
            }
        if (found) continue;
        std::vector<std::string> known;
        for (const Route& route : routes)
            for (const std::string& other : route.names)
                if (!std::ranges::contains(known, other)) known.push_back(other);
        fail(ErrorCode::usage, "the recipe has nothing called '{}' to keep; it has: {}", name,
             join(known, "; "));
    }
    for (std::size_t index = 0; index < routes.size(); ++index)
        routes[index].kept = matches[index] == std::ranges::max(matches);
}

Recipe parse_recipe(const std::string& text) {
    const toml::table file = parse_toml(text);
    check_keys(file, {"step", "parts", "folds", "outer_folds", "search_rows", "permutations", "compare",
                      "keep", "features"});
    if (!file.contains("step")) fail(ErrorCode::format, "the recipe has no [[step]]");
    Recipe recipe;
    recipe.folds = count_in(file, {"folds", {10}, 2, 100});
    recipe.outer_folds = count_in(file, {"outer_folds", {static_cast<double>(recipe.folds)}, 2, 100});
    recipe.search_rows = count_in(file, {"search_rows", {static_cast<double>(recipe.search_rows)}, 100, 1e6});
    recipe.permutations = count_in(file, {"permutations", {0}, 0, 10'000});
    if (const toml::node* compare = file.get("compare"); compare && !compare->is_boolean())
        refuse(*compare, "'compare' must be true or false");
    recipe.compare = file["compare"].value_or(false);
    if (const toml::node* features = file.get("features")) recipe.features = text_of(*features);

    const toml::node* parts = file.get("parts");
    recipe.routes =
        Parser(parts ? &table_of(*parts, "parts") : nullptr, recipe).sequence(*file.get("step"), 0);
    check_order(recipe.routes, true);
    std::vector<std::string> kept;
    if (const toml::node* keep = file.get("keep"))
        for (const toml::node* name : each(*keep)) kept.push_back(text_of(*name));
    recipe.keep(kept);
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

}  // namespace albedo::train
