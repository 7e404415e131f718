// Tables of the seeds in many images.
#include <algorithm>
#include <cmath>
#include <mutex>
#include <optional>
#include <set>

#include "albedo/files.hpp"
#include "albedo/run.hpp"
#include "core/columns.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/folder.hpp"
#include "formats/png.hpp"
#include "formats/registry.hpp"
#include "sdk/backbones/features.hpp"
#include "sdk/backbones/store.hpp"
#include "sdk/measurement/images.hpp"
#include "sdk/measurement/seed_table.hpp"

namespace albedo {
namespace {

namespace fs = std::filesystem;

/// Photos that were taken one after another share their light, so validation keeps so many parts of each
/// class apart.
constexpr std::size_t parts = 5;

/// One image.
struct Item {
    Path path;
    std::string name;
    std::string label{};
    std::string part{};
    std::optional<Run> run{};
    std::size_t number = 0;
};

std::vector<Path> entries_of(const Path& folder) {
    std::vector<Path> paths;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder, ignored))
        if (const std::string name = entry.path().filename().string();
            !name.starts_with('.') && name != "__MACOSX")
            paths.push_back(entry.path());
    std::ranges::sort(paths, {}, formats::sort_key);
    return paths;
}

/// `passed_over` collects the files that are no images.
void gather(const Path& path, const Path& root, std::vector<Item>& items,
            std::vector<std::string>& passed_over) {
    const std::string name = path.lexically_relative(root).string();
    if (Run::exists(path)) {
        const Run run = Run::open(path);
        for (std::size_t number = 1; number <= run.info().captures; ++number)
            items.push_back({.path = path, .name = name, .run = run, .number = number});
    } else if (fs::is_directory(path)) {
        for (const Path& entry : entries_of(path)) gather(entry, root, items, passed_over);
    } else if (is_image_file(path)) {
        if (!name.ends_with("-mask.png")) items.push_back({path, name});
    } else if (!fs::exists(Path(path).replace_extension(".hdr")) && !fs::exists(path.string() + ".hdr")) {
        passed_over.push_back(name);
    }
}

std::vector<Item> items_of(const std::vector<std::string>& paths, std::vector<std::string>& notes) {
    std::vector<Item> items;
    std::vector<std::string> passed_over;
    for (const Path path : paths) {
        if (!Run::exists(path) && !holds_images(path))
            fail(ErrorCode::usage,
                 "{} is no photo, cube or run, and no folder with a folder of those for each class",
                 path.string());
        if (Run::exists(path) || !fs::is_directory(path)) {
            gather(path, path.parent_path(), items, passed_over);
            continue;
        }
        for (const Path& folder : entries_of(path)) {
            if (!fs::is_directory(folder)) {
                passed_over.push_back(folder.filename().string());
                continue;
            }
            const std::size_t first = items.size();
            gather(folder, path, items, passed_over);
            if (items.size() == first)
                fail(ErrorCode::file, "{} holds no photo, cube or run; add some, or remove it",
                     folder.string());
            for (std::size_t index = first; index < items.size(); ++index) {
                items[index].label = folder.filename().string();
                items[index].part =
                    fmt::format("part-{}", 1 + (index - first) * parts / (items.size() - first));
            }
        }
    }
    if (!passed_over.empty())
        notes.push_back(fmt::format("Passed over {} files that are no class's images; the first is {}.",
                                    passed_over.size(), passed_over.front()));
    return items;
}

Capture image_in(const Item& item, double mm_per_pixel) {
    return item.run ? item.run->capture(item.number) : Capture::holding(read_cube(item.path), mm_per_pixel);
}

/// What is kept of an image once its seeds are found.
struct Found {
    Table table;
    std::vector<Seed> seeds;
    backbones::Source shown;
};

Found find_in(const Item& item, double mm_per_pixel) {
    Capture capture = image_in(item, mm_per_pixel);
    if (!item.run)
        capture = concerning(item.path.string(), [&] { return capture.segmented({.close_up = true}); });
    const imaging::Image& image = capture.data().view();
    Found found{
        capture.table(), capture.seeds(),
        backbones::Source{.colours = backbones::colours_of(image), .unit = backbones::unit_of(image)}};
    const auto set = [&](const std::string& name, const std::string& value) {
        if (value.empty()) return;
        std::erase_if(found.table.columns, [&](const Column& column) { return column.name == name; });
        found.table.columns.insert(found.table.columns.begin() + 1,
                                   {name, std::vector(found.seeds.size(), value)});
    };
    set(columns::label, item.label);
    if (item.run) return found;
    set(columns::tray, item.part);
    set("file", item.name);
    for (std::string& id : found.table.columns.front().cells) id = item.name + id.substr(id.find('-'));
    return found;
}

std::vector<backbones::Source> sources_for(const std::vector<Found>& found, const ImageOptions& options) {
    if (!options.model.empty()) return backbones::sources_of(options.model);
    double longest = 0;
    for (const Found& each : found)
        for (const Seed& seed : each.seeds) longest = std::max(longest, seed.length);
    std::vector<backbones::Source> sources;
    for (const std::string& wanted : options.backbones) {
        backbones::Source source = found.front().shown;
        source.backbone = backbones::choose(wanted);
        // A seed's centre is not the middle of its length, hence the room.
        source.window =
            options.window > 0 ? options.window : *parse_number(fmt::format("{:.2g}", 1.2 * longest));
        if (!std::ranges::contains(sources, source.prefix(), &backbones::Source::prefix))
            sources.push_back(source);
    }
    return sources;
}

/// Keeps the columns that tell which seed it is and how it was measured, and the user's own.
void drop_features(Table& table) {
    static const std::set<std::string> kept{columns::id, columns::tray,       "run",
                                            "flag",      columns::instrument, columns::reference_basis};
    std::erase_if(table.columns, [](const Column& column) {
        return is_reserved(column.name) && !kept.contains(column.name);
    });
    table = {.columns = std::move(table.columns), .notes = std::move(table.notes)};
}

}  // namespace

bool holds_images(const std::string& path) {
    if (std::error_code ignored; !fs::is_directory(path, ignored)) return is_image_file(path);
    if (Run::exists(path)) return false;
    bool found = false;
    for (const Path& folder : entries_of(path)) {
        found |= Run::exists(folder);
        for (const Path& entry : entries_of(folder)) {
            if (is_image_file(entry) || Run::exists(entry))
                found = true;
            else if (std::error_code ignored; fs::is_regular_file(entry, ignored) &&
                                              formats::kind_of_file(entry) == formats::FileKind::spectra)
                return false;  // Instruments' files come with photos.
        }
    }
    return found;
}

Table read_images(const std::vector<std::string>& paths, const ImageOptions& options) {
    std::vector<std::string> notes;
    const std::vector<Item> items = items_of(paths, notes);
    const bool with_networks =
        options.model.empty() ? !options.backbones.empty() : !backbones_of(options.model).empty();
    std::mutex mutex;
    double done = 0;
    const auto advance = [&](double share) {
        const std::lock_guard lock(mutex);
        if (options.progress) options.progress(done += share / static_cast<double>(items.size()));
    };
    std::vector<Found> found(items.size());
    parallel_for(items.size(), [&](std::size_t index) {
        found[index] = find_in(items[index], options.mm_per_pixel);
        advance(with_networks ? 0.1 : 1);
    });

    Table table;
    std::vector<std::string> without_seeds;
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (with_networks && options.model.empty()) drop_features(found[index].table);
        if (found[index].seeds.empty())
            without_seeds.push_back(items[index].name);
        else
            concerning(items[index].path.string(), [&] { table.append(found[index].table); });
    }
    if (table.rows() == 0)
        fail(ErrorCode::capture, "no seed was found in {}; look at albedo seeds --overlay", join(paths));
    if (!without_seeds.empty())
        notes.push_back(fmt::format("No seed was found in {} images; the first is {}.", without_seeds.size(),
                                    without_seeds.front()));
    table.notes = notes;
    if (!with_networks) return table;

    const std::vector<backbones::Source> sources = sources_for(found, options);
    if (!options.portraits.empty()) make_folder(options.portraits);
    std::vector<std::vector<std::vector<float>>> features(items.size());
    parallel_for(items.size(), [&](std::size_t index) {
        const Capture capture = image_in(items[index], options.mm_per_pixel);
        const imaging::Image& image = capture.data().view();
        const std::vector<Seed>& seeds = found[index].seeds;
        features[index] = concerning(items[index].path.string(),
                                     [&] { return backbones::features_of(sources, image, seeds); });
        for (std::size_t seed = 0; seed < seeds.size() && !options.portraits.empty(); ++seed)
            formats::write_png(
                backbones::portrait_of(sources.front(), image, seeds[seed]),
                Path(options.portraits) / fmt::format("image{:05}-s{:03}.png", index + 1, seed + 1),
                options.overwrite);
        advance(0.9);
    });
    std::vector<std::vector<float>> rows;
    for (auto& some : features) std::ranges::move(some, std::back_inserter(rows));
    std::ranges::move(backbones::columns_of(sources, rows), std::back_inserter(table.columns));
    return table;
}

}  // namespace albedo
