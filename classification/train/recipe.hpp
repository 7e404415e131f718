#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace albedo::train {

/// A step with a value for each of its settings.
struct Step {
    std::string use;
    std::map<std::string, double> settings;

    double number(const std::string& name) const { return settings.at(name); }
    std::ptrdiff_t count(const std::string& name) const {
        return static_cast<std::ptrdiff_t>(settings.at(name));
    }
};

/// The steps that may fill one place of a recipe. The search picks among them.
using Choices = std::vector<Step>;

struct Recipe {
    std::vector<Choices> places;  ///< The last holds classifiers, and the others preprocessing.
    std::size_t folds = 10;
};

/// `name` is a built-in recipe, or the path of a TOML file.
Recipe load_recipe(const std::string& name);
Recipe parse_recipe(const std::string& text);

/// TOML that `parse_recipe` reads back as just these steps.
std::string recipe_text(const std::vector<Step>& steps);

}  // namespace albedo::train
