// The columns of a table of seeds.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "albedo/model.hpp"
#include "sdk/measurement/capture_data.hpp"

namespace albedo {

/// The same for every seed of a capture.
using Fields = std::map<std::string, std::string>;

/// Replaces the column of that name, or else adds it.
void set_column(Table& table, Column column);

/// Whether the SDK writes a column of this name itself.
bool is_reserved(const std::string& column);

/// Whether this column of a head's seeds is the same in whichever bands they are seen.
bool comes_from_outline(const std::string& column);

/// Gives the seeds their ids, and builds the table. `per_seed` are further columns; a field replaces one of
/// its name.
void tabulate(CaptureData& capture, const Fields& fields, const std::vector<Column>& per_seed = {});

/// The number of the capture that a seed of this id belongs to, or 0.
std::size_t capture_of(const std::string& seed_id);

/// The fields that a table of the same capture's other seeds should have too.
Fields shared_fields(const Table& table);

/// What `tabulate` and `Predictions::added_to` wrote, without the outlines.
std::vector<Seed> seeds_of(const Table& table);

}  // namespace albedo
