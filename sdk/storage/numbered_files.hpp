// Files named 000001.h5 and so on, whose order does not depend on any clock.
#pragma once

#include <cstddef>
#include <map>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace albedo::storage {

inline Path numbered_file(const Path& folder, std::size_t number) {
    return folder / fmt::format("{:06}.h5", number);
}

/// None if the folder does not exist.
inline std::map<std::size_t, Path> numbered_files(const Path& folder) {
    std::map<std::size_t, Path> files;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        const double number = parse_number(entry.path().stem().string()).value_or(0);
        if (number >= 1 && number < 1e15 &&
            entry.path() == numbered_file(folder, static_cast<std::size_t>(number)))
            files.emplace(static_cast<std::size_t>(number), entry.path());
    }
    if (error && error != std::errc::no_such_file_or_directory)
        fail(ErrorCode::file, "cannot list {}: {}", folder.string(), error.message());
    return files;
}

}  // namespace albedo::storage
