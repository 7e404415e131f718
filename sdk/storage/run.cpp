#include "albedo/run.hpp"

#include <mutex>

#include "sdk/storage/calibration_file.hpp"
#include "sdk/storage/journal.hpp"
#include "sdk/storage/numbered_files.hpp"
#include "sdk/storage/run_folder.hpp"
#include "sdk/storage/segment.hpp"

namespace albedo {
namespace {

using storage::Segment;

/// Calls `visit` with each capture's segment and number.
void each_capture(const std::map<std::size_t, Path>& segments,
                  const std::function<void(const Segment&, std::size_t)>& visit) {
    std::size_t number = 1;
    for (const auto& file : segments)
        concerning(file.second.string(), [&] {
            const Segment segment(file.second);
            if (segment.first() != number || file.first != number)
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

    std::shared_ptr<const Calibration> calibration(const std::string& id) {
        const std::lock_guard lock(mutex);
        if (!last_calibration || last_calibration->info.id != id)
            last_calibration = storage::read_calibration(folder.calibration(id));
        return last_calibration;
    }
};

bool Run::exists(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::exists(storage::RunFolder{path}.manifest(), ignored);
}

Run Run::open(const std::string& path) {
    const auto impl = std::make_shared<Impl>();
    impl->folder = {path};
    impl->segments = storage::numbered_files(impl->folder.segments());
    RunInfo& info = impl->info = impl->folder.read_manifest();
    each_capture(impl->segments, [&](const Segment& segment, std::size_t number) {
        const CaptureInfo capture = segment.info(number);
        info.captures = number;
        info.seeds += segment.seed_count(number);
        info.edge_objects += capture.edge_objects;
        info.missed_triggers += capture.missed_triggers;
    });
    storage::Journal::describe(impl->folder.journal(), info);
    return Run(impl);
}

const RunInfo& Run::info() const {
    return impl_->info;
}

Table Run::table() const {
    Table all;
    each_capture(impl_->segments,
                 [&](const Segment& segment, std::size_t number) { all.append(segment.table(number)); });
    if (info().simulated)
        all.notes.push_back(fmt::format("The samples of {} are simulated.", impl_->folder.root.string()));
    return all;
}

Capture Run::capture(std::size_t number) const {
    if (number < 1 || number > info().captures)
        fail(ErrorCode::usage, "{} has {} captures, so none has the number {}", impl_->folder.root.string(),
             info().captures, number);
    const Path& path = std::prev(impl_->segments.upper_bound(number))->second;
    return concerning(path.string(), [&] {
        const Segment segment(path);
        return segment.capture(number, impl_->calibration(segment.info(number).calibration));
    });
}

}  // namespace albedo
