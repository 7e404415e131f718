// The API. openapi.json describes each route.
#pragma once

#include <vector>

#include "console/station.hpp"
#include "console/training.hpp"

namespace console {

using Routes = std::vector<Route>;

Routes instrument_routes(Stations& stations);
Routes run_routes(Workspace& workspace);
Routes export_routes(Workspace& workspace);
Routes model_routes(Workspace& workspace, Training& training);

/// Those of the page and its files.
Routes page_routes(const std::string& token);
Reply openapi();

// What routes of several kinds share.

inline auto within(Workspace& workspace, Reply (*answer)(const Request&, Workspace&)) {
    return [&workspace, answer](const Request& request) { return answer(request, workspace); };
}

Json snapshot_json(const albedo::Snapshot& snapshot);
Json spectrum_json(const albedo::Spectrum& spectrum);
Json plot_json(const albedo::Plot& plot);

/// The request's capture, classified by its model if it names one.
albedo::Capture capture_of(const Request& request, Workspace& workspace);
albedo::Table classified(const albedo::Table& seeds, const albedo::Model& model, const Request& request);
albedo::LotOptions lot_options(const Request& request, const Folder& folder);

}  // namespace console
