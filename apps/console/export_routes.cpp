// Files that are made for one download, and removed after it.
#include <algorithm>

#include <fmt/format.h>
#include <zip.h>

#include "console/routes.hpp"

namespace console {
namespace {

/// The route's file must be one of these.
std::shared_ptr<const Path> scratch_for(const Request& request, const Workspace& workspace,
                                        const std::string& prefix, const std::vector<std::string>& files) {
    const std::string file = request.text("file");
    if (!std::ranges::contains(files, file))
        throw Refusal(Status::not_found,
                      fmt::format("there is no {}; ask for one of: {}", file, fmt::join(files, ", ")));
    return workspace.folder.scratch(
        fmt::format("{}-{}{}", workspace.folder.path(request.text("run")).filename().string(), prefix, file));
}

/// Without compressing again. A capture that is being written is left out.
void write_archive(const Path& run, const Path& path) {
    std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open(path.c_str(), ZIP_CREATE, nullptr),
                                                     zip_discard);
    const auto check = [&](bool done) {
        if (!done)
            throw Error(ErrorCode::file,
                        fmt::format("cannot pack {}: {}", run.string(),
                                    archive ? zip_strerror(archive.get()) : "no file can be made"));
    };
    check(archive != nullptr);
    for (const auto& entry : std::filesystem::recursive_directory_iterator(run)) {
        if (entry.path().filename().string().starts_with('.') || !entry.is_regular_file()) continue;
        zip_source_t* source = zip_source_file(archive.get(), entry.path().c_str(), 0, 0);
        check(source != nullptr);
        const zip_int64_t index =
            zip_file_add(archive.get(), entry.path().lexically_relative(run.parent_path()).c_str(), source,
                         ZIP_FL_ENC_GUESS);
        if (index < 0) zip_source_free(source);
        check(index >= 0 && zip_set_file_compression(archive.get(), index, ZIP_CM_STORE, 0) == 0);
    }
    check(zip_close(archive.get()) == 0);
    std::ignore = archive.release();  // Closing has freed it.
}

Reply export_run(const Request& request, Workspace& workspace) {
    const std::string name = request.text("run");
    const albedo::Run run = workspace.runs.open(name);
    const auto path = scratch_for(
        request, workspace, "",
        {"report.html", "report.csv", "report.json", "seeds.csv", "seeds.h5", "seeds.jdx", "run.zip"});
    if (request.text("file").starts_with("report"))
        workspace.runs.with_lot(name, lot_options(request, workspace.folder),
                                [&](const albedo::Lot& lot) { lot.write_report(*path); });
    else if (request.text("file").starts_with("seeds"))
        albedo::write_table(classified(run.table(), workspace.folder.model(request.text("model")), request),
                            *path);
    else
        write_archive(workspace.folder.path(name), *path);
    return Reply::of_file(*path, path);
}

Reply export_capture(const Request& request, Workspace& workspace) {
    const albedo::Capture capture = capture_of(request, workspace);
    const auto path = scratch_for(request, workspace, fmt::format("{:04}-", capture.info().number),
                                  {"picture.png", "overlay.png", "cube.h5", "cube.tif"});
    if (request.text("file") == "picture.png")
        capture.write_picture(*path);
    else if (request.text("file") == "overlay.png")
        capture.write_overlay(*path);
    else
        albedo::write_cube(capture.cube(), *path);
    return Reply::of_file(*path, path);
}

}  // namespace

Routes export_routes(Workspace& workspace) {
    return {{"GET", "/api/runs/{run}/export/{file}", within(workspace, export_run)},
            {"GET", "/api/runs/{run}/captures/{number}/export/{file}", within(workspace, export_capture)}};
}

}  // namespace console
