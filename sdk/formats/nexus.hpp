// Tables and cubes in HDF5, with the NeXus attributes that let other programs plot them.
#pragma once

#include <string>
#include <vector>

#include "formats/content.hpp"
#include "formats/hdf5.hpp"

namespace albedo::formats {

/// Marks the root as that of an Albedo file of this kind.
void stamp(const Hdf5Node& root, const std::string& kind);

/// Throws if Albedo did not write the file, or a later release did.
std::string kind_of(const Hdf5Node& root);

/// Viewers start at the file's first entry, and there at `default_data`.
Hdf5Node add_entry(const Hdf5Node& root, const std::string& name, const std::string& default_data);

/// A group for the dataset `signal`, which the caller adds. `axis` runs along one of its dimensions.
Hdf5Node add_data(const Hdf5Node& parent, const std::string& name, const std::string& signal,
                  const Axis& axis, std::size_t dimension, std::size_t rank);
Axis read_axis(const Hdf5Node& data);

void add_table(const Hdf5Node& parent, const std::string& name, const Table& table);
Table read_table(const Hdf5Node& data);

void write_nexus(const Table& table, const Path& path, bool overwrite);
void write_nexus(const CubeSource& cube, const Path& path, bool overwrite);
Content read_nexus(const Path& path);

}  // namespace albedo::formats
