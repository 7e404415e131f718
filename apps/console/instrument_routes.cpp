#include "console/routes.hpp"

namespace console {
namespace {

/// A page asks again and again, so a view that cannot be had is no failure of the request.
Json look(Station& station, int band) {
    Json reply{{"view", nullptr}, {"problem", ""}};
    try {
        const auto view = station.look(band);
        if (!view) return reply;
        const bool is_head = view->bands.size() > 0;
        reply["view"] = {{"bands_nm", view->bands.values},
                         {"band", view->band},
                         {"picture", is_head ? snapshot_json(view->picture) : Json()},
                         {"spectrum", is_head ? Json() : spectrum_json(view->spectrum)},
                         {"fill", view->fill},
                         {"saturated", view->saturated},
                         {"sharpness", view->sharpness}};
    } catch (const Error& error) {
        if (error.code() == ErrorCode::usage) throw;
        reply["problem"] = error.what();
    }
    return reply;
}

Reply history(const Request& request) {
    if (request.text("serial").empty()) throw Error(ErrorCode::usage, "give the instrument's serial number");
    const std::vector<albedo::HistoryEntry> records = albedo::history(request.text("serial"));
    Json json = cli::describe_history(records).json;
    json["plots"] = Json::array();
    for (const albedo::Plot& plot : albedo::plot_drift(records)) json["plots"].push_back(plot_json(plot));
    return json;
}

Reply certificate(const Request& request) {
    for (const albedo::HistoryEntry& record : albedo::history(request.text("serial")))
        if (record.id == request.text("id")) return Reply::of_file(record.certificate);
    throw Refusal(Status::not_found, "no calibration or qualification has that id");
}

}  // namespace

Routes instrument_routes(Stations& stations) {
    // Does it to the request's instrument, and answers with that.
    const auto act = [&stations](const std::function<void(Station&, const Request&)>& action) {
        return [&stations, action](const Request& request) -> Reply {
            const auto station = stations.at(request.count("id"));
            action(*station, request);
            return station->describe();
        };
    };
    return {
        {"GET", "/api/devices",
         [](const Request&) -> Reply { return cli::describe_devices(albedo::list_devices()).json; }},
        {"POST", "/api/instruments",
         [&](const Request& request) -> Reply {
             return stations.connect(request.members({"address"}).text("address"))->describe();
         }},
        {"GET", "/api/instruments/{id}", act([](Station&, const Request&) {})},
        {"DELETE", "/api/instruments/{id}",
         [&](const Request& request) -> Reply {
             stations.disconnect(request.count("id"));
             return Json::object();
         }},
        {"POST", "/api/instruments/{id}/procedure", act(&Station::begin)},
        {"DELETE", "/api/instruments/{id}/procedure",
         act([](Station& station, const Request&) { station.abandon(); })},
        {"POST", "/api/instruments/{id}/procedure/proceed",
         act([](Station& station, const Request&) { station.proceed(); })},
        {"POST", "/api/instruments/{id}/procedure/look",
         [&](const Request& request) -> Reply {
             return look(*stations.at(request.count("id")), request.count("band", -1));
         }},
        {"POST", "/api/instruments/{id}/light-setups",
         [&](const Request& request) -> Reply {
             const std::string name = request.members({"name"}).text("name");
             return cli::describe_light_setup(stations.at(request.count("id"))->tune_light(name)).json;
         }},
        {"POST", "/api/instruments/{id}/measurement", act(&Station::measure)},
        {"DELETE", "/api/instruments/{id}/measurement",
         act([](Station& station, const Request&) { station.stop(); })},
        {"POST", "/api/instruments/{id}/measurement/trigger",
         act([](Station& station, const Request&) { station.trigger(); })},
        {"GET", "/api/history/{serial}", history},
        {"GET", "/api/history/{serial}/{id}", certificate},
    };
}

}  // namespace console
