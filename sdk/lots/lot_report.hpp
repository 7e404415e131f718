#pragma once

#include <map>
#include <string>
#include <vector>

#include "albedo/lot.hpp"
#include "report/document.hpp"
#include "sdk/lots/purity.hpp"

namespace albedo::lots {

/// What only the page shows.
struct Illustrations {
    /// By column, and then by label.
    std::map<std::string, std::map<std::string, std::vector<double>>> sizes;

    /// By label.
    std::map<std::string, std::vector<report::Thumbnail>> gallery;
};

std::string lot_page(const LotSummary& lot, const Illustrations& illustrations, const Confusion& confusion);

/// A row for each class.
Table lot_table(const LotSummary& lot);

}  // namespace albedo::lots
