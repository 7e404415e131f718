#include "albedo/run.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "core/columns.hpp"
#include "core/text.hpp"
#include "sdk/measurement/seed_table.hpp"
#include "sdk/storage/calibration_file.hpp"
#include "sdk/storage/journal.hpp"
#include "sdk/storage/labels.hpp"
#include "sdk/storage/numbered_files.hpp"
#include "sdk/storage/run_folder.hpp"
#include "sdk/storage/segment.hpp"

namespace albedo {
namespace {

using storage::Segment;

/// Calls `visit` with the segment and the number of each capture from `number`, which begins a segment.
void each_capture(const std::map<std::size_t, Path>& segments, std::size_t number,
                  const std::function<void(const Segment&, std::size_t)>& visit) {
    for (auto file = number == 1 ? segments.begin() : segments.lower_bound(number); file != segments.end();
         ++file)
        concerning(file->second.string(), [&] {
            const Segment segment(file->second);
            if (segment.first() != number || file->first != number)
                fail(ErrorCode::format,
                     "the file with capture {} should come before it; restore that from a copy", number);
            for (; number < segment.end(); ++number) visit(segment, number);
        });
}

}  // namespace

struct Run::Impl {
    storage::RunFolder folder;
    RunInfo info;
    std::map<std::size_t, Path> segments;

    std::mutex mutex;
    std::shared_ptr<const Calibration> last_calibration;
    storage::Labels labels;

    /// Finished files never change, so what `before` has counted of the same run still holds.
    Impl(const Path& path, Impl* before)
        : folder{path}, info(folder.read_manifest()), segments(storage::numbered_files(folder.segments())) {
        if (before && before->info.id == info.id && std::ranges::includes(segments, before->segments)) {
            info.captures = before->info.captures;
            info.has_images = before->info.has_images;
            info.seeds = before->info.seeds;
            info.edge_objects = before->info.edge_objects;
            info.missed_triggers = before->info.missed_triggers;
            const std::lock_guard lock(before->mutex);
            last_calibration = before->last_calibration;
        }
        each_capture(segments, info.captures + 1, [&](const Segment& segment, std::size_t number) {
            const CaptureInfo capture = segment.info(number);
            if (number == 1) info.has_images = segment.has_image(number);
            info.captures = number;
            info.seeds += segment.seed_count(number);
            info.edge_objects += capture.edge_objects;
            info.missed_triggers += capture.missed_triggers;
        });
        storage::Journal::describe(folder.journal(), info);
        labels = storage::read_labels(folder.labels(), info.id);
    }

    std::shared_ptr<const Calibration> calibration(const std::string& id) {
        const std::lock_guard lock(mutex);
        if (!last_calibration || last_calibration->info.id != id)
            last_calibration = storage::read_calibration(folder.calibration(id));
        return last_calibration;
    }

    /// Returns what `read` makes of the segment that has this capture.
    template <class Read>
    auto from_segment(std::size_t number, Read read) const {
        if (number < 1 || number > info.captures)
            fail(ErrorCode::usage, "{} has {} captures, so none has the number {}", folder.root.string(),
                 info.captures, number);
        const Path& path = std::prev(segments.upper_bound(number))->second;
        return concerning(path.string(), [&] { return read(Segment(path)); });
    }

    Table labelled(Table seeds) {
        const std::lock_guard lock(mutex);
        if (labels.empty() || seeds.rows() == 0) return seeds;
        Column own = seeds.has_column(columns::label)
                         ? seeds.column(columns::label)
                         : Column{columns::label, std::vector<std::string>(seeds.rows())};
        for (std::size_t row = 0; const std::string& id : seeds.column(columns::id).cells) {
            if (const auto given = labels.find(id); given != labels.end()) own.cells[row] = given->second;
            ++row;
        }
        set_column(seeds, std::move(own));
        return seeds;
    }
};

bool Run::exists(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::exists(storage::RunFolder{path}.manifest(), ignored);
}

Run Run::open(const std::string& path) {
    return Run(std::make_shared<Impl>(path, nullptr));
}

Run Run::reopened() const {
    return Run(std::make_shared<Impl>(impl_->folder.root, impl_.get()));
}

const RunInfo& Run::info() const {
    return impl_->info;
}

Table Run::table() const {
    Table all;
    each_capture(impl_->segments, 1,
                 [&](const Segment& segment, std::size_t number) { all.append(segment.table(number)); });
    if (info().simulated)
        all.notes.push_back(fmt::format("The samples of {} are simulated.", impl_->folder.root.string()));
    return impl_->labelled(std::move(all));
}

Capture Run::capture(std::size_t number) const {
    CaptureData data = impl_->from_segment(number, [&](const Segment& segment) {
        return segment.capture(number, impl_->calibration(segment.info(number).calibration));
    });
    data.table = impl_->labelled(std::move(data.table));
    return Capture(std::move(data));
}

Table Run::table_of(std::size_t number) const {
    return impl_->labelled(
        impl_->from_segment(number, [&](const Segment& segment) { return segment.table(number); }));
}

void Run::set_label(const std::vector<std::string>& seed_ids, const std::string& label) {
    if (!is_utf8(label)) fail(ErrorCode::usage, "the label must be UTF-8 text");
    std::set<std::string> known;
    for (const std::string& id : seed_ids) {
        if (const std::size_t number = capture_of(id);
            !known.contains(id) && number >= 1 && number <= info().captures)
            if (const Table seeds = table_of(number); seeds.rows() > 0)
                std::ranges::copy(seeds.column(columns::id).cells, std::inserter(known, known.end()));
        if (!known.contains(id))
            fail(ErrorCode::usage, "{} has no seed '{}'", impl_->folder.root.string(), id);
    }
    if (impl_->folder.read_manifest().id != info().id)
        fail(ErrorCode::mismatch, "{} has been replaced by another run; open it again",
             impl_->folder.root.string());
    const std::string name(trim(label));
    const std::lock_guard lock(impl_->mutex);
    storage::append_labels(impl_->folder.labels(), info().id, seed_ids, name);
    for (const std::string& id : seed_ids) impl_->labels[id] = name;
}

std::map<std::string, std::string> Run::labels() const {
    const std::lock_guard lock(impl_->mutex);
    return impl_->labels;
}

}  // namespace albedo
