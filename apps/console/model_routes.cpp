#include "console/routes.hpp"

namespace console {
namespace {

constexpr std::size_t most_uploaded_bytes = std::size_t{64} << 20U;

Reply list_models(const Request& /*request*/, Workspace& workspace) {
    Json all{{"models", Json::array()}, {"problems", Json::array()}};
    for (const Path file : workspace.folder.names()) {
        if (file.extension() != ".model" || !is_regular_file(workspace.folder.root() / file)) continue;
        try {
            const albedo::ModelInfo model = workspace.folder.model(file.stem()).info();
            all["models"].push_back({{"name", file.stem()},
                                     {"classes", model.classes},
                                     {"axis_unit", unit_name(model.axis.unit)},
                                     {"quantity", quantity_name(model.quantity)}});
        } catch (const Error& error) {
            all["problems"].push_back(error.what());
        }
    }
    return all;
}

Reply one_model(const Request& request, Workspace& workspace) {
    const std::string name = request.text("model");
    const albedo::ModelInfo model = workspace.folder.model(name).info();
    Json json = cli::describe_model(model).json;
    json.update({{"name", name},
                 {"has_report", exists(workspace.folder.path(name + ".model.html"))},
                 {"plot", model.confusion.empty() ? Json() : plot_json(albedo::plot_confusion(model))}});
    return json;
}

Reply model_file(const Request& request, Workspace& workspace) {
    return Reply::of_file(workspace.folder.path(request.text("model") + ".model"));
}

Reply model_report(const Request& request, Workspace& workspace) {
    return Reply::of_file(workspace.folder.path(request.text("model") + ".model.html"));
}

Reply upload(const Request& request, Workspace& workspace) {
    workspace.folder.store(request.text("name"), request.body);
    workspace.note_change();
    return Json::object();
}

}  // namespace

Routes model_routes(Workspace& workspace, Training& training) {
    return {
        {"GET", "/api/models", within(workspace, list_models)},
        {"GET", "/api/models/{model}", within(workspace, one_model)},
        {"GET", "/api/models/{model}/file", within(workspace, model_file)},
        {"GET", "/api/models/{model}/report", within(workspace, model_report)},
        {"POST", "/api/training",
         [&](const Request& request) -> Reply {
             training.start(request);
             return training.describe();
         }},
        {"DELETE", "/api/training",
         [&](const Request&) -> Reply {
             training.cancel();
             return training.describe();
         }},
        {"PUT", "/api/files/{name}", within(workspace, upload), most_uploaded_bytes},
    };
}

}  // namespace console
