// Steps written out again.
#include <algorithm>

#include <fmt/core.h>

#include "core/text.hpp"
#include "train/recipe.hpp"
#include "train/steps.hpp"

namespace albedo::train {
namespace {

using Texts = std::vector<std::string>;

std::string value_text(const Step& step, const Setting& setting, std::string_view quote = "") {
    return setting.words.empty() ? fmt::format("{}", step.number(setting.name))
                                 : fmt::format("{0}{1}{0}", quote, step.word(setting.name));
}

Texts keys_of(const Step& step) {
    Texts keys{fmt::format("use = \"{}\"", step.use)};
    for (const Setting& setting : kind_of(step).settings)
        keys.push_back(setting.name + " = " + value_text(step, setting, "\""));
    if (!step.members) return keys;
    std::string& list = keys.emplace_back("members = [\n");
    for (const Recipe& member : *step.members) {
        Texts tables;
        for (const Step& inner : member.routes.front().pipelines.front())
            tables.push_back("{ " + join(keys_of(inner)) + " }");
        list += "    " + (tables.size() == 1 ? tables.front() : "{ steps = [" + join(tables) + "] }") + ",\n";
    }
    list += ']';
    return keys;
}

}  // namespace

std::string recipe_text(const Pipeline& steps) {
    Texts tables;
    for (const Step& step : steps) tables.push_back("[[step]]\n" + join(keys_of(step), "\n") + '\n');
    return join(tables, "\n");
}

std::string describe(const Pipeline& steps) {
    Texts parts;
    for (const Step& step : steps) {
        Texts settings;
        for (const Setting& setting : kind_of(step).settings)
            settings.push_back(setting.name + ' ' + value_text(step, setting));
        parts.push_back(step.use + (settings.empty() ? "" : ": ") + join(settings));
    }
    return join(parts, "; ");
}

std::string describe_choice(const Route& route, const Pipeline& chosen) {
    Texts settings;
    for (std::size_t place = 0; const Step& step : chosen) {
        for (const Setting& setting : kind_of(step).settings)
            if (std::ranges::any_of(route.pipelines, [&](const Pipeline& other) {
                    return other[place].number(setting.name) != step.number(setting.name);
                }))
                settings.push_back(setting.name + ' ' + value_text(step, setting));
        ++place;
    }
    return join(settings);
}

}  // namespace albedo::train
