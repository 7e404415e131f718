#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace albedo::train {

struct Recipe;

/// A step with a value for each of its settings. A word is held as its place in the setting's list.
struct Step {
    std::string use;
    std::map<std::string, double> settings;
    std::shared_ptr<const std::vector<Recipe>> members;  ///< Of a stack or a band filter.

    double number(const std::string& name) const { return settings.at(name); }
    std::ptrdiff_t count(const std::string& name) const {
        return static_cast<std::ptrdiff_t>(settings.at(name));
    }
    const std::string& word(const std::string& name) const;

    bool operator==(const Step& other) const = default;
};

/// Preprocessing steps, and then a model.
using Pipeline = std::vector<Step>;

/// One way through a recipe's alternatives, and a row of its table. Its pipelines differ in their settings.
struct Route {
    std::vector<std::string> names;
    std::vector<Pipeline> pipelines;
    bool kept = true;  ///< Whether the saved model may come from it.
};

struct Recipe {
    std::vector<Route> routes;
    std::size_t folds = 10;
    std::size_t outer_folds = 10;
    std::size_t search_rows = 4000;
    std::size_t permutations = 0;
    bool compare = false;
    std::string features = "spectral";

    /// Only the routes that have the most of these names may be saved.
    void keep(const std::vector<std::string>& names);
};

/// `name` is a built-in recipe, or the path of a TOML file.
Recipe load_recipe(const std::string& name);
Recipe parse_recipe(const std::string& text);

/// TOML that `parse_recipe` reads back as just these steps. Of members it gives the first pipeline.
std::string recipe_text(const Pipeline& steps);

/// For a cell of a table, such as "snv; lda: shrinkage 0.01".
std::string describe(const Pipeline& steps);

/// Only those settings in which the route's pipelines differ.
std::string describe_choice(const Route& route, const Pipeline& chosen);

}  // namespace albedo::train
