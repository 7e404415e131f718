#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "console/routes.hpp"

namespace console {
namespace {

constexpr int most_listed_captures = 200;

/// Enough for a screen.
constexpr std::size_t outline_corners = 24;

std::size_t number_of(const Request& request) {
    if (request.text("number") == "newest") return 0;
    if (request.count("number") == 0) throw Error(ErrorCode::usage, "captures are counted from 1");
    return request.count("number");
}

std::string cell(const albedo::Table& table, const std::string& column, std::size_t row) {
    return table.has_column(column) ? table.column(column).cells[row] : "";
}

void add_seeds(Json& list, const albedo::Table& table, std::size_t capture) {
    for (std::size_t row = 0, rows = table.rows(); row < rows; ++row) {
        Json& seed = list.emplace_back(Json{{"id", cell(table, "id", row)}, {"capture", capture}});
        for (const char* column : {"label", "predicted", "best", "flag"})
            seed[column] = cell(table, column, row);
        for (const char* column : {"confidence", "length_mm", "width_mm"}) {
            const std::string text = cell(table, column, row);
            seed[column] = text.empty() || text.ends_with("nan") ? Json() : Json(number_in(text, column));
        }
    }
}

/// As the points of an SVG polygon.
std::string outline_of(const albedo::Seed& seed) {
    std::string text;
    const std::size_t corners = std::min(seed.outline.size(), outline_corners);
    for (std::size_t corner = 0; corner < corners; ++corner) {
        const albedo::Point& point = seed.outline[corner * seed.outline.size() / corners];
        text += fmt::format("{}{:.1f},{:.1f}", corner == 0 ? "" : " ", point.x, point.y);
    }
    return text;
}

Json run_json(const std::string& name, const albedo::Run& run, const Folder& folder) {
    cli::Result result{{{"name", name}}};
    cli::add_run(result, run.info());
    result.json["kind"] =
        run.info().captures == 0 ? Json() : Json(run.info().has_images ? "head" : "spectrometer");
    result.json["judged"] = folder.recall("lots", run.info().id);
    return result.json;
}

Reply list_runs(const Request& /*request*/, Workspace& workspace) {
    Json all{{"runs", Json::array()}, {"problems", Json::array()}};
    for (const std::string& name : workspace.folder.names()) {
        try {
            if (albedo::Run::exists(workspace.folder.root() / name))
                all["runs"].push_back(run_json(name, workspace.runs.open(name), workspace.folder));
        } catch (const Error& error) {
            all["problems"].push_back(error.what());
        }
    }
    return all;
}

Reply one_run(const Request& request, Workspace& workspace) {
    return run_json(request.text("run"), workspace.runs.open(request.text("run")), workspace.folder);
}

Reply one_capture(const Request& request, Workspace& workspace) {
    const albedo::Capture capture = capture_of(request, workspace);
    const albedo::CaptureInfo& info = capture.info();
    Json json{{"number", info.number},
              {"time", info.time},
              {"remarks", cli::remarks_on(capture)},
              {"image", nullptr},
              {"seeds", Json::array()}};
    add_seeds(json["seeds"], capture.table(), info.number);
    // The capture may have been held since before they were set.
    const auto labels = workspace.runs.open(request.text("run")).labels();
    for (std::size_t row = 0; const albedo::Seed& seed : capture.seeds()) {
        Json& entry = json["seeds"][row++];
        if (labels.contains(seed.id)) entry["label"] = labels.at(seed.id);
        if (capture.has_image())
            entry.update({{"x", seed.centre.x}, {"y", seed.centre.y}, {"outline", outline_of(seed)}});
    }
    if (!capture.has_image()) return json;
    const albedo::CubeInfo cube = capture.cube_info();
    const int side = request.count("side");
    json["image"] = {
        {"width", cube.width},
        {"height", cube.height},
        {"mm_per_pixel", cube.mm_per_pixel},
        {"bands_nm", cube.axis.values},
        {"picture", side == 0 ? Json() : snapshot_json(capture.snapshot({request.count("band", -1), side}))}};
    return json;
}

Reply list_seeds(const Request& request, Workspace& workspace) {
    const albedo::Run run = workspace.runs.open(request.text("run"));
    const albedo::Model model = workspace.folder.model(request.text("model"));
    const std::size_t first = request.count("first", 1);
    const int count = request.count("count", most_listed_captures);
    if (count > most_listed_captures)
        throw Error(ErrorCode::usage, fmt::format("ask for {} captures at most", most_listed_captures));
    Json seeds = Json::array();
    for (std::size_t number = first; number < first + count && number <= run.info().captures; ++number)
        add_seeds(seeds, classified(run.table_of(number), model, request), number);
    return Json{{"seeds", std::move(seeds)}};
}

albedo::Table region_of(const Request& request, Workspace& workspace) {
    std::vector<int> numbers;
    for (const std::string& piece : pieces_of(request.text("region"), ','))
        numbers.push_back(static_cast<int>(std::clamp(number_in(piece, "each part of a region"), -1e6, 1e6)));
    if (numbers.size() != 4) throw Error(ErrorCode::usage, "a region is X,Y,W,H in pixels");
    return workspace.runs.capture(request.text("run"), number_of(request))
        .averaged_over({albedo::Region{numbers[0], numbers[1], numbers[2], numbers[3]}})
        .table();
}

Reply spectrum(const Request& request, Workspace& workspace) {
    const std::string id = request.text("seed");
    if (id.empty() == request.text("region").empty())
        throw Error(ErrorCode::usage, "give either a seed or a region");
    const albedo::Table table =
        id.empty() ? region_of(request, workspace)
                   : workspace.runs.seeds(workspace.runs.open(request.text("run")), number_of(request));
    for (std::size_t row = 0; row < table.rows(); ++row)
        if (id.empty() || cell(table, "id", row) == id)
            return spectrum_json(albedo::Spectrum{table.axis, table.quantity, table.spectrum(row)});
    throw Refusal(Status::not_found, "that capture has no seed " + id);
}

Reply count_labels(const Request& request, Workspace& workspace) {
    const albedo::Table table = workspace.runs.open(request.text("run")).table();
    std::map<std::string, std::size_t> counts;
    if (table.has_column("label"))
        for (const std::string& label : table.column("label").cells) ++counts[label];
    Json json{{"classes", Json::array()}, {"unlabelled", table.rows()}};
    counts.erase("");
    for (std::size_t left = table.rows(); const auto& [name, count] : counts) {
        json["classes"].push_back({{"name", name}, {"count", count}});
        json["unlabelled"] = left -= count;
    }
    return json;
}

Reply set_label(const Request& request, Workspace& workspace) {
    const Members given = request.members({"seeds", "label"});
    const std::string label = given.text("label");
    if (label == "unknown" || label == "invalid")
        throw Error(ErrorCode::usage, label + " is a model's verdict, so a class needs another name");
    workspace.runs.open(request.text("run")).set_label(given.texts("seeds"), label);
    workspace.note_change();
    return Json::object();
}

Reply lot(const Request& request, Workspace& workspace) {
    Json json;
    workspace.runs.with_lot(request.text("run"), lot_options(request, workspace.folder),
                            [&](const albedo::Lot& lot) { json = lot_json(lot); });
    return json;
}

}  // namespace

albedo::Capture capture_of(const Request& request, Workspace& workspace) {
    const albedo::Model model = workspace.folder.model(request.text("model"));
    const albedo::Capture capture = workspace.runs.capture(request.text("run"), number_of(request));
    return model.empty() ? capture : capture.classified(model, {request.flag("resample")});
}

albedo::Table classified(const albedo::Table& seeds, const albedo::Model& model, const Request& request) {
    return model.empty() || seeds.rows() == 0
               ? seeds
               : model.predict(seeds, {request.flag("resample")}).added_to(seeds);
}

albedo::LotOptions lot_options(const Request& request, const Folder& folder) {
    return {folder.model(request.text("model")), request.text("target"), request.number("limit"),
            request.flag("resample"), request.text("model")};
}

Routes run_routes(Workspace& workspace) {
    return {
        {"GET", "/api/runs", within(workspace, list_runs)},
        {"GET", "/api/runs/{run}", within(workspace, one_run)},
        {"GET", "/api/runs/{run}/captures/{number}", within(workspace, one_capture)},
        {"GET", "/api/runs/{run}/captures/{number}/spectrum", within(workspace, spectrum)},
        {"GET", "/api/runs/{run}/seeds", within(workspace, list_seeds)},
        {"GET", "/api/runs/{run}/labels", within(workspace, count_labels)},
        {"POST", "/api/runs/{run}/labels", within(workspace, set_label)},
        {"GET", "/api/runs/{run}/lot", within(workspace, lot)},
    };
}

}  // namespace console
