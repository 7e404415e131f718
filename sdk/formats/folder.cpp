#include "formats/folder.hpp"

#include <cmath>
#include <set>

#include "core/columns.hpp"
#include "core/parallel.hpp"
#include "formats/headings.hpp"
#include "formats/limits.hpp"
#include "formats/registry.hpp"

namespace albedo::formats {
namespace {

namespace fs = std::filesystem;

/// The runs of digits in a name, and the text between them: text first, and then by turns.
std::vector<std::string> runs_of(const std::string& name) {
    std::vector<std::string> runs(1);
    for (const char letter : name) {
        if ((letter >= '0' && letter <= '9') != (runs.size() % 2 == 0)) runs.emplace_back();
        runs.back() += letter;
    }
    return runs;
}

/// Without what operating systems and spreadsheets leave behind.
std::vector<Path> files_in(const Path& folder) try {
    std::map<std::string, Path> sorted;
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
        const std::string name = lower(entry->path().filename().string());
        if (name.starts_with('.') || name.starts_with("~$") || name == "thumbs.db" || name == "desktop.ini" ||
            name == "__macosx")
            entry.disable_recursion_pending();
        else if (entry.depth() > limits::nesting)
            fail(ErrorCode::usage, "{} has folders nested more than {} deep; name the one with the data",
                 folder.string(), limits::nesting);
        else if (entry->is_regular_file())
            sorted[sort_key(entry->path())] = entry->path();
    }
    std::vector<Path> files;
    files.reserve(sorted.size());
    for (const auto& [key, path] : sorted) files.push_back(path);
    return files;
} catch (const fs::filesystem_error& error) {
    fail(ErrorCode::file, "cannot read {}: {}", folder.string(), error.code().message());
}

TableFile read_tables(const Path& folder, const std::vector<Path>& files, bool resample) {
    std::vector<NamedTable> parts(files.size());
    parallel_for(files.size(), [&](std::size_t index) {
        const Path& path = files[index];
        Table table = rising(table_in(read(path), path));
        if (const Path inner = path.lexically_relative(folder).parent_path(); !inner.empty())
            add_column(table, table.has_column(columns::label) ? "folder" : columns::label,
                       with_replacements(inner.string()));
        parts[index] = {path.string(), std::move(table)};
    });
    return TableFile::of(join_files(std::move(parts), resample));
}

/// The wavelengths in the files' names: a number before "nm", or the one that differs among them if it lies
/// in the range and does not just count.
Axis axis_from_names(const std::vector<Path>& files, About& about) {
    std::vector<double> stated;
    std::vector<std::vector<double>> numbers;
    for (const Path& path : files) {
        const std::string name = lower(path.stem().string());
        std::vector<double>& own = numbers.emplace_back();
        for (std::size_t at = 0, end = 0;
             (at = name.find_first_of("0123456789", end)) != std::string::npos;) {
            end = std::min(name.find_first_not_of("0123456789.", at), name.size());
            own.push_back(parse_number(name.substr(at, end - at)).value_or(0));
            if (name.compare(std::min(name.find_first_not_of(" _-", end), name.size()), 2, "nm") == 0)
                stated.push_back(own.back());
        }
    }
    if (stated.size() == files.size()) {
        if (std::set(stated.begin(), stated.end()).size() < stated.size())
            fail(ErrorCode::usage,
                 "two of its images name the same wavelength; keep one image per band in a folder");
        return {AxisUnit::nanometre, stated};
    }
    for (std::size_t place = 0;
         files.size() > 1 &&
         std::ranges::all_of(numbers, [&](const auto& own) { return place < own.size(); });
         ++place) {
        Axis axis{AxisUnit::nanometre};
        for (const auto& own : numbers) axis.values.push_back(own[place]);
        if (guess_unit(axis.values) == AxisUnit::nanometre &&
            std::ranges::adjacent_find(axis.values, [](double a, double b) { return b - a < 5; }) ==
                axis.values.end()) {
            about.notes.push_back(
                fmt::format("Took the numbers in the files' names for wavelengths: {}.", axis.describe()));
            return axis;
        }
    }
    about.notes.push_back(fmt::format("The bands are in the order of their names, from {} to {}.",
                                      files.front().filename().string(), files.back().filename().string()));
    return numbered_bands(files.size());
}

CubeSource read_bands(const Path& folder, const std::vector<Path>& files) {
    const auto open = [](const Path& path) { return std::get<CubeSource>(read(path)); };
    CubeSource cube = open(files.front());
    std::vector<std::string> names;
    for (const Path& path : files) {
        if (!fs::equivalent(path.parent_path(), folder))
            fail(ErrorCode::usage, "{} has its images in folders; name one that holds an image per band",
                 folder.string());
        const CubeSource band = open(path);
        if (band.info.axis.size() != 1)
            fail(ErrorCode::usage,
                 "{} has {} colours or pages, so its folder is not one grey image per band; name a single "
                 "image",
                 path.string(), band.info.axis.size());
        if (band.info.width != cube.info.width || band.info.height != cube.info.height ||
            band.highest_count != cube.highest_count || band.fits_16_bits != cube.fits_16_bits ||
            band.info.quantity != cube.info.quantity)
            fail(ErrorCode::mismatch,
                 "{} differs from {} in its size or its bits; keep only the bands of one cube in a folder",
                 path.string(), files.front().string());
        names.push_back(with_replacements(path.filename().string()));
    }
    cube.about = {.parameters = {{"bands", join(names)}}};
    cube.info.axis = concerning(folder.string(), [&] { return axis_from_names(files, cube.about); });
    cube.fill = [=](const Piece& piece, std::span<float> values) {
        parallel_for(piece.bands, [&](std::size_t index) {
            const CubeSource band = open(files[piece.first_band + index]);
            if (band.whole().size() != piece.pixels())
                fail(ErrorCode::file, "{} changed while it was read", folder.string());
            band.fill(band.whole(), piece.band(values, index));
        });
    };
    return cube;
}

}  // namespace

std::string sort_key(const Path& path) {
    std::string key;
    bool digits = false;
    for (const std::string& run : runs_of(lower(path.string()))) {
        key += digits ? fmt::format("{:0>20}", run) : run;
        digits = !digits;
    }
    return key + '\0' + path.string();
}

Content read_folder(const Path& folder, bool resample) {
    const std::vector<Path> all = files_in(folder);
    std::map<FileKind, std::vector<Path>> files;
    for (const Path& path : all) files[kind_of_file(path)].push_back(path);
    // Instruments' files come with lists and photos, and images with a list.
    const FileKind kind = !files[FileKind::spectra].empty()                               ? FileKind::spectra
                          : files[FileKind::image].size() > files[FileKind::table].size() ? FileKind::image
                                                                                          : FileKind::table;
    const std::vector<Path>& chosen = files[kind];
    if (chosen.empty())
        fail(ErrorCode::file, "{} is not a run, and holds no spectra, tables or images of bands; name a file",
             folder.string());
    Content content =
        kind == FileKind::image ? Content(read_bands(folder, chosen)) : read_tables(folder, chosen, resample);
    About& about = std::visit([](auto& each) -> About& { return each.about; }, content);
    about.format = "folder";
    std::vector<std::string> others;
    for (const auto& [each, paths] : files)
        for (const Path& path : each == kind ? std::vector<Path>() : paths)
            others.push_back(path.lexically_relative(folder).string());
    if (const std::size_t count = others.size(); count > 0) {
        others.resize(std::min<std::size_t>(count, 5));
        about.notes.push_back(fmt::format("Read {} files, and left out {} of other kinds: {}{}.",
                                          chosen.size(), count, join(others), count > 5 ? " and more" : ""));
    }
    return content;
}

Table join_files(std::vector<NamedTable> files, bool resample) {
    if (files.size() > 1)
        for (NamedTable& file : files) {
            const std::string name = with_replacements(Path(file.name).filename().string());
            const bool named = file.table.has_column(columns::id) && file.table.rows() > 0 &&
                               file.table.column(columns::id).cells.front().starts_with(name);
            if (!named) add_column(file.table, "file", name);
        }
    return join_tables(std::move(files), resample, "interpolate them to one axis with convert --resample");
}

Table table_in(Content content, const Path& path, const std::string& block) {
    auto* file = std::get_if<TableFile>(&content);
    if (!file) fail(ErrorCode::usage, "{} is a cube; make a table of its seeds first", path.string());
    return concerning(path.string(), [&] { return std::move(*file).table(block); });
}

}  // namespace albedo::formats
