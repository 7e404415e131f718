#include "sdk/storage/run_writer.hpp"

#include <algorithm>

#include "sdk/measurement/stamps.hpp"
#include "sdk/storage/calibration_file.hpp"
#include "sdk/storage/numbered_files.hpp"
#include "sdk/storage/segment.hpp"

namespace albedo::storage {
namespace {

namespace fs = std::filesystem;

/// From the last capture backwards, so that a removal that is cut short leaves a valid run.
void remove_run(const RunFolder& folder) {
    std::vector<Path> parts{folder.manifest(), folder.labels(), folder.calibrations(), folder.segments()};
    for (const auto& [number, path] : numbered_files(folder.segments())) parts.push_back(path);
    std::ranges::reverse(parts);
    for (const Path& part : parts)
        if (std::error_code error; fs::remove_all(part, error), error)
            fail(ErrorCode::file, "cannot remove {}: {}", part.string(), error.message());
}

/// What a killed writer left half done.
void remove_leftovers(const Path& folder) {
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder, ignored))
        if (AtomicFile::is_leftover(entry.path())) fs::remove(entry.path(), ignored);
}

}  // namespace

RunWriter::RunWriter(const StreamOptions& options, const InstrumentInfo& instrument, const Axis& axis)
    : folder_{options.run} {
    check_folder(options);
    make_folder(folder_.root);
    journal_.emplace(folder_.journal());
    // Another writer may have come and gone meanwhile.
    check_folder(options);
    if (options.resume && Run::exists(options.run))
        resume(options, instrument, axis);
    else
        start(options, instrument);
    for (const Path& part : {folder_.root, folder_.segments(), folder_.calibrations()}) {
        make_folder(part);
        remove_leftovers(part);
    }
    journal_->record("start", info_.captures + 1, std::to_string(options.count));
    journal_->record("label", info_.captures + 1, options.label);
}

void RunWriter::check_folder(const StreamOptions& options) const {
    std::error_code ignored;
    bool foreign = false;
    for (const auto& entry : fs::directory_iterator(folder_.root, ignored))
        foreign |= !AtomicFile::is_leftover(entry.path()) &&
                   !(entry.path() == folder_.journal() && entry.file_size(ignored) == 0);
    const bool exists = Run::exists(options.run);
    if (exists && !options.resume && !options.overwrite)
        fail(ErrorCode::exists, "the run {} exists; go on with --resume, or replace it with --force",
             options.run);
    if (!exists && foreign)
        fail(ErrorCode::exists, "{} holds other files; name a new or empty folder for the run", options.run);
}

void RunWriter::start(const StreamOptions& options, const InstrumentInfo& instrument) {
    journal_->clear();
    remove_run(folder_);
    info_ = RunInfo{new_uuid(), instrument.serial, instrument.simulated, options.fields};
    folder_.write_manifest(info_);
}

void RunWriter::resume(const StreamOptions& options, const InstrumentInfo& instrument, const Axis& axis) {
    info_ = Run::open(options.run).info();
    if (info_.serial != instrument.serial)
        fail(ErrorCode::mismatch, "the run {} was measured on {}, not {}; start another", options.run,
             info_.serial, instrument.serial);
    for (const auto& [name, value] : options.fields)
        if (!info_.fields.contains(name) || info_.fields.at(name) != value)
            fail(ErrorCode::mismatch, "the run {} does not have {}={}; its fields cannot change", options.run,
                 name, value);
    if (info_.captures > 0)
        if (const Axis stored = Segment(numbered_file(folder_.segments(), 1)).table(1).axis; stored != axis)
            fail(ErrorCode::mismatch, "the run {} has {}, not {}; start another", options.run,
                 stored.describe(), axis.describe());
    journal_->mend();
}

void RunWriter::use(const Calibration& calibration, std::size_t capture) {
    const Path copy = folder_.calibration(calibration.info.id);
    if (calibration.info.path.empty())
        write_calibration(calibration, copy);
    else if (!fs::exists(copy))
        share_file(calibration.info.path, copy);
    journal_->record("calibration", capture, calibration.info.id);
}

void RunWriter::save(std::span<const Capture> captures) {
    write_segment(captures, numbered_file(folder_.segments(), captures.front().info().number));
}

}  // namespace albedo::storage
