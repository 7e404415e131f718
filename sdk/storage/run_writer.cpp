#include "sdk/storage/run_writer.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "sdk/measurement/stamps.hpp"
#include "sdk/storage/numbered_files.hpp"
#include "sdk/storage/segment.hpp"

namespace albedo::storage {
namespace {

namespace fs = std::filesystem;

/// The manifest goes last, so that a removal that is cut short can be repeated.
void remove_run(const RunFolder& folder) {
    const AppendFile lock(folder.journal());
    for (const Path& part : {folder.segments(), folder.calibrations(), folder.journal(), folder.manifest()})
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

RunWriter::RunWriter(const StreamOptions& options, const InstrumentInfo& instrument,
                     const Calibration& calibration, const Axis& axis)
    : folder_{options.run} {
    if (options.resume && Run::exists(options.run))
        resume(options, instrument, axis);
    else
        start(options, instrument);
    for (const Path& part : {folder_.segments(), folder_.calibrations()}) {
        make_folder(part);
        remove_leftovers(part);
    }
    if (const Path copy = folder_.calibration(calibration.info.id); !fs::exists(copy))
        share_file(calibration.info.path, copy);
    record("calibration", info_.captures + 1, calibration.info.id);
    record("label", info_.captures + 1, options.label);
}

void RunWriter::start(const StreamOptions& options, const InstrumentInfo& instrument) {
    std::error_code ignored;
    if (Run::exists(options.run)) {
        if (!options.overwrite)
            fail(ErrorCode::exists, "the run {} exists; go on with --resume, or replace it with --force",
                 options.run);
        remove_run(folder_);
    } else {
        for (const auto& entry : fs::directory_iterator(folder_.root, ignored))
            if (!AtomicFile::is_leftover(entry.path()))
                fail(ErrorCode::exists, "{} holds other files; name a new or empty folder for the run",
                     options.run);
    }
    make_folder(folder_.root);
    info_ = {new_uuid(), instrument.serial, instrument.simulated, options.fields};
    folder_.write_manifest(info_);
    journal_.emplace(folder_.journal());
}

void RunWriter::resume(const StreamOptions& options, const InstrumentInfo& instrument, const Axis& axis) {
    AppendFile& journal = journal_.emplace(folder_.journal());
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
    // A power cut may have torn the last line.
    if (const std::string text = read_file(folder_.journal()); !text.empty() && !text.ends_with('\n'))
        journal.append("\n");
}

void RunWriter::save(std::span<const Capture> captures) {
    write_segment(captures, numbered_file(folder_.segments(), captures.front().info().number));
}

void RunWriter::record(const std::string& event, std::size_t capture, const std::string& detail) {
    const nlohmann::ordered_json line{
        {"time", iso_time(seconds_since_1970())}, {"capture", capture}, {"event", event}, {"detail", detail}};
    const std::lock_guard lock(journal_mutex_);
    journal_.value().append(line.dump() + '\n');
}

}  // namespace albedo::storage
