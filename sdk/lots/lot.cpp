#include "albedo/lot.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <set>

#include "albedo/files.hpp"
#include "albedo/run.hpp"
#include "core/columns.hpp"
#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "formats/png.hpp"
#include "imaging/crops.hpp"
#include "sdk/lots/lot_report.hpp"
#include "sdk/measurement/images.hpp"
#include "sdk/measurement/seed_table.hpp"
#include "sdk/measurement/stamps.hpp"

namespace albedo {
namespace {

constexpr std::size_t shown_of_each_class = 24;
constexpr int thumbnail_side = 160;

std::string cell(const Table& table, const std::string& column, std::size_t row) {
    return table.has_column(column) ? table.column(column).cells[row] : "";
}

/// `albedo predict` calls them `label`, and every other table keeps that name for the user's own.
const std::vector<std::string>& verdicts_of(const Table& seeds) {
    if (!seeds.has_column("best")) fail(ErrorCode::usage, "the seeds have not been classified; give a model");
    return seeds.column(seeds.has_column("predicted") ? "predicted" : columns::label).cells;
}

void check_target(const std::string& target, const std::vector<std::string>& classes) {
    if (!target.empty() && !std::ranges::contains(classes, target))
        fail(ErrorCode::usage, "the target '{}' is none of the classes: {}", target, join(classes));
}

}  // namespace

struct Lot::Impl {
    LotOptions options;
    LotSummary totals = LotSummary();
    std::map<std::string, std::size_t> counts{};
    std::map<std::string, std::set<std::string>> facts{};
    std::set<std::string> warnings{};
    std::set<std::string> sources{};
    lots::Illustrations illustrations = lots::Illustrations();
    std::recursive_mutex mutex{};

    void count(const Table& seeds) {
        warnings.insert(seeds.notes.begin(), seeds.notes.end());
        if (seeds.rows() == 0) return;
        for (const auto& [name, value] : shared_fields(seeds))
            if (name != columns::tray && name != columns::label && name != "sample_id")
                facts[name].insert(value);
        const std::vector<std::string>& labels = verdicts_of(seeds);
        for (std::size_t row = 0; row < labels.size(); ++row) {
            if (const std::string flag = cell(seeds, "flag", row); flag == "unchanged" || flag == "empty") {
                ++totals.repeated;
            } else if (labels[row] == "invalid" || labels[row].empty()) {
                ++totals.invalid;
            } else {
                ++totals.seeds;
                ++counts[labels[row]];
                for (const char* size :
                     {"area_mm2", "length_mm", "width_mm", "area_px", "length_px", "width_px"})
                    if (const auto value = parse_number(cell(seeds, size, row));
                        value && std::isfinite(*value))
                        illustrations.sizes[size][labels[row]].push_back(*value);
            }
        }
    }

    void add_to_gallery(const Capture& tray) {
        const imaging::Image& image = tray.data().view();
        const imaging::Observer observer(image);
        for (const Seed& seed : tray.seeds()) {
            if (seed.label == options.target || seed.label == "invalid" || seed.outline.empty()) continue;
            if (auto& shown = illustrations.gallery[seed.label]; shown.size() < shown_of_each_class)
                shown.push_back(
                    {formats::png_bytes(imaging::thumbnail(image, observer, seed, thumbnail_side)), seed.id});
        }
    }

    /// Without `unknown`.
    std::vector<std::string> classes() const {
        if (!options.model.empty()) return options.model.info().classes;
        std::vector<std::string> names;
        for (const auto& [name, count] : counts)
            if (name != "unknown") names.push_back(name);
        return names;
    }

    lots::Counts counts_of(std::vector<std::string> names) const {
        names.emplace_back("unknown");
        lots::Counts result(names.size());
        std::ranges::transform(names, result.begin(), [&](const std::string& name) {
            return counts.contains(name) ? counts.at(name) : 0;
        });
        return result;
    }

    lots::Confusion confusion() const {
        return options.model.empty() ? lots::Confusion() : options.model.info().confusion;
    }

    std::vector<std::string> notes() const {
        std::vector<std::string> all{
            "Shares are by count, not by weight, and hold for the lot only if the sample was drawn at "
            "random.",
            "A variety that the model never saw may pass as one that it knows.",
            confusion().empty()
                ? "The shares are not corrected for the model's mistakes, which needs the model."
                : "Corrected shares allow for the mistakes that the model made on held-out seeds, and for "
                  "how few of those there were. They take it to err in the same way on this lot."};
        const auto note = [&](std::size_t count, const char* text) {
            if (count > 0) all.push_back(fmt::format("{} {}", count, text));
        };
        note(totals.invalid,
             "seeds could not be classified. The corrected intervals allow for their being of any class.");
        note(totals.repeated, "seeds of empty or unchanged captures were left out.");
        note(totals.edge_objects, "objects on the edge were left out.");
        note(totals.rejected_objects, "objects had no seed's size or shape, and were left out.");
        all.insert(all.end(), warnings.begin(), warnings.end());
        return all;
    }
};

const ClassShare& LotSummary::purity() const {
    const auto found = std::ranges::find(classes, target, &ClassShare::name);
    if (found == classes.end()) fail(ErrorCode::usage, "purity needs a target class");
    return *found;
}

Lot::Lot(const LotOptions& options) : impl_(new Impl{options}) {
    if (!(options.limit >= 0 && options.limit < 1))
        fail(ErrorCode::usage, "a limit of purity must lie between 0 and 100%, and not at {:g}%",
             100 * options.limit);
    if (options.limit > 0 && (options.target.empty() || impl_->confusion().empty()))
        fail(ErrorCode::usage,
             "deciding against a limit needs a target class, and a model with its validation");
    if (options.model.empty()) return;
    const ModelInfo& model = options.model.info();
    if (model.classes.empty())
        fail(ErrorCode::usage, "the model predicts a number, and a lot's shares need classes");
    check_target(options.target, model.classes);
    impl_->facts["model"] = {
        std::string(trim(fmt::format("{} ({:.1f}% right in cross-validation on {} rows)", options.model_name,
                                     100 * model.cv_accuracy, model.training_rows)))};
    impl_->facts["recipe"] = {join(split(trim(model.recipe), '\n'), " ")};
}

void Lot::add(const Capture& capture, bool classified) {
    const std::lock_guard lock(impl_->mutex);
    const LotOptions& options = impl_->options;
    const Capture labelled =
        classified || options.model.empty() ? capture : capture.classified(options.model, {options.resample});
    impl_->count(labelled.table());
    const CaptureInfo& info = capture.info();
    impl_->totals.simulated |= info.simulated;
    if (const auto& calibration = capture.data().calibration)
        impl_->facts["calibration"].insert(
            fmt::format("{} of {}", calibration->info.id, iso_time(calibration->info.time)));
    if (info.unchanged) return;
    impl_->totals.edge_objects += info.edge_objects;
    impl_->totals.rejected_objects += info.rejected_objects;
    if (capture.has_image()) impl_->add_to_gallery(labelled);
}

void Lot::add_table(const Table& seeds) {
    const std::lock_guard lock(impl_->mutex);
    const LotOptions& options = impl_->options;
    impl_->count(options.model.empty() || seeds.rows() == 0
                     ? seeds
                     : options.model.predict(seeds, {options.resample}).added_to(seeds));
}

void Lot::add_file(const std::string& path) {
    const std::lock_guard lock(impl_->mutex);
    const auto run = Run::exists(path) ? std::optional(Run::open(path)) : std::nullopt;
    if (!impl_->sources.insert(run ? run->info().id : std::filesystem::weakly_canonical(path).string())
             .second)
        fail(ErrorCode::usage, "{} was given before, and its seeds would count twice", path);
    impl_->facts["input"].insert(path);
    if (run) {
        for (std::size_t number = 1; number <= run->info().captures; ++number) add(run->capture(number));
    } else if (is_image_file(path)) {
        const Cube cube = read_cube(path);
        concerning(path, [&] { add(Capture::of(cube)); });
    } else {
        const Table table = read_table(path);
        concerning(path, [&] { add_table(table); });
    }
}

Decision Lot::decision() const {
    const std::lock_guard lock(impl_->mutex);
    const LotOptions& options = impl_->options;
    if (options.limit == 0) return Decision::open;
    const std::vector<std::string> classes = impl_->classes();
    return lots::decide(impl_->counts_of(classes), impl_->totals.invalid, impl_->confusion(),
                        std::ranges::find(classes, options.target) - classes.begin(), options.limit);
}

LotSummary Lot::summary() const {
    const std::lock_guard lock(impl_->mutex);
    LotSummary lot = impl_->totals;
    const std::vector<std::string> classes = impl_->classes();
    check_target(impl_->options.target, classes);
    const lots::Counts counts = impl_->counts_of(classes);
    const std::vector<Share> corrected =
        impl_->confusion().empty()
            ? std::vector(counts.size(), Share{not_a_number, not_a_number, not_a_number})
            : lots::corrected_shares(counts, impl_->confusion());
    const double unread =
        static_cast<double>(lot.invalid) / std::max(1.0, static_cast<double>(lot.seeds + lot.invalid));
    for (std::size_t i = 0; i < counts.size(); ++i)
        lot.classes.push_back({i < classes.size() ? classes[i] : "unknown", counts[i],
                               lots::raw_share(counts[i], lot.seeds),
                               Share{corrected[i].value, corrected[i].low * (1 - unread),
                                     std::lerp(corrected[i].high, 1.0, unread)}});
    lot.target = impl_->options.target;
    lot.limit = impl_->options.limit;
    lot.decision = decision();
    // A column that differs from capture to capture describes the samples, not the lot.
    constexpr std::size_t most_values = 8;
    for (const auto& [name, values] : impl_->facts)
        if (values.size() <= most_values || name == "input" || name == "calibration")
            lot.facts[name] = join({values.begin(), values.end()});
    lot.notes = impl_->notes();
    return lot;
}

void Lot::write_report(const std::string& path, bool overwrite) const {
    const std::lock_guard lock(impl_->mutex);
    const std::string extension = lower(Path(path).extension().string());
    if (extension == ".csv") return write_table(lots::lot_table(summary()), path, overwrite);
    if (extension == ".json") return write_file(path, lot_json(summary()), overwrite);
    if (extension != ".html" && extension != ".htm")
        fail(ErrorCode::usage, "{}: a report is written as .html, .csv or .json", path);
    write_file(path, lots::lot_page(summary(), impl_->illustrations, impl_->confusion()), overwrite);
}

}  // namespace albedo
