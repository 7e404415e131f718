// calls JOB WORD... prints the seconds that the job takes. The other programs here do the same jobs.
#include <functional>

#include <fmt/format.h>

#include "../native/timing.hpp"
#include "albedo/albedo.hpp"

namespace {

using namespace albedo;
using Words = std::vector<std::string>;
using Job = std::function<void()>;

/// What these work on is read before the clock starts.
Job in_memory(const std::string& name, const Words& words) {
    if (name == "cube" || name == "seed_table") {
        const Run run = Run::open(words[0]);
        std::vector<Capture> trays;
        while (trays.size() < run.info().captures) trays.push_back(run.capture(trays.size() + 1));
        return [=] {
            for (const Capture& tray : trays) name == "cube" ? void(tray.cube()) : void(tray.segmented());
        };
    }
    if (name != "predict_one" && name != "predict_all") return {};
    const Model model = Model::load(words[0]);
    const Table table = read_table(words[1]);
    if (name == "predict_all") return [=] { model.predict(table); };
    return [model, values = table.spectrum(0)] { model.predict_one(values); };
}

std::map<std::string, Job> whole_jobs(const Words& words) {
    const auto ready = [](const Prompt& /*prompt*/) {};
    const auto measure = [&] {
        Instrument instrument = Instrument::open(words[0]);
        for (Stream stream =
                 instrument.stream({.count = std::stoul(words[1]), .run = "out/run", .overwrite = true});
             stream.has_next();)
            stream.next();
    };
    const auto report = [&] {
        Lot lot({Model::load(words[0])});
        lot.add_file(words[1]);
        lot.write_report("out/lot.html", true);
    };
    const auto transfer = [&] {
        Model::load(words[0])
            .transfer(read_table(words[1]), read_table(words[2]), {"pds"})
            .model.save("out/model", true);
    };
    const auto features = [&] {
        const ImageOptions options{{words.begin() + 2, words.end()}, std::stod(words[1])};
        write_table(read_images({words[0]}, options), "out/table.csv", true);
    };
    return {
        {"calibrate", [&, ready] { Instrument::open(words[0]).calibrate(ready); }},
        {"qualify", [&, ready] { Instrument::open(words[0]).qualify(ready); }},
        {"light_setup", [&] { Instrument::open(words[0]).tune_light("bench", true); }},
        {"check_driver", [&] { check_driver(words[0]); }},
        {"history", [] { write_history_report(history(), "out/history.html", true); }},
        {"measure", measure},
        {"report", report},
        {"read_table", [&] { read_table(words[0]); }},
        {"read_cube", [&] { read_cube(words[0]); }},
        {"convert", [&] { convert({words[0]}, words[1], {.overwrite = true}); }},
        {"spectrum", [&] { write_table(single_beam(words[0]).table, "out/table.csv", true); }},
        {"reflectance",
         [&] { write_reflectance(words[0], words[1], words[2], "out/cube.hdr", true, {References::line}); }},
        {"geometry", [&] { fit_geometry({read_cube(words[0])}); }},
        {"seeds", [&] { write_table(Capture::of(read_cube(words[0])).table(), "out/table.csv", true); }},
        {"picture", [&] { Capture::holding(read_cube(words[0])).write_picture("out/picture.png", true); }},
        {"pixels",
         [&] {
             write_table(painted_pixels(read_cube(words[0]), read_cube(words[1])), "out/table.csv", true);
         }},
        {"map", [&] { ClassMap(Model::load(words[0]), read_cube(words[1])).write("out/map.png", true); }},
        {"features", features},
        {"train", [&] { Model::train(read_table(words[0]), {.recipe = words[1]}).save("out/model", true); }},
        {"predict",
         [&] {
             write_table(Model::load(words[0]).predict(read_table(words[1])).table(), "out/table.csv", true);
         }},
        {"evaluate", [&] { Model::load(words[0]).evaluate(read_table(words[1]), "label"); }},
        {"transfer", transfer}};
}

}  // namespace

int main(int count, char** arguments) try {
    const std::string name = arguments[1];
    const Words words(arguments + 2, arguments + count);
    const Job prepared = in_memory(name, words);
    fmt::print("{}\n", median_seconds(prepared ? prepared : whole_jobs(words).at(name)));
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
