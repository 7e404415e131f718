#include "console/console.hpp"

namespace console {

Console::Console(const Path& folder, const Access& access)
    : workspace_(folder),
      stations_(workspace_),
      training_(workspace_),
      server_(access, routes(access.token)) {}

Console::~Console() {
    // At once, since the server may take a while to finish with its clients.
    stations_.stop();
    training_.cancel();
    workspace_.news.close();
}

Json Console::state(const Request& request) {
    // The version is taken first, so that a change during the rest is news again.
    const int version = workspace_.news.wait_while(request.count("after"));
    return {{"version", version},
            {"albedo", albedo::version()},
            {"folder", folder()},
            {"changes", workspace_.changes.load()},
            {"instruments", stations_.describe()},
            {"training", training_.describe()}};
}

Routes Console::routes(const std::string& token) {
    Routes all{{"GET", "/api/openapi.json", [](const Request&) { return openapi(); }},
               {"GET", "/api/state", [this](const Request& request) -> Reply { return state(request); }}};
    const auto add = [&](const Routes& more) { all.insert(all.end(), more.begin(), more.end()); };
    add(instrument_routes(stations_));
    add(run_routes(workspace_));
    add(export_routes(workspace_));
    add(model_routes(workspace_, training_));

    Json index{{"routes", Json::array({"GET /api/"})}};
    for (const Route& route : all) index["routes"].push_back(route.method + ' ' + route.path);
    add({Route{"GET", "/api/", [index](const Request&) -> Reply { return index; }}});
    add(page_routes(token));
    return all;
}

}  // namespace console
