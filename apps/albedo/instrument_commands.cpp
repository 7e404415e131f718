#include <fmt/core.h>

#include "command_line.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

using albedo::Error;
using albedo::ErrorCode;

albedo::StreamOptions stream_options(const Arguments& arguments) {
    albedo::StreamOptions options = arguments.stream;
    options.run = arguments.out;
    options.count = arguments.count.value_or(arguments.limit > 0 ? 0 : 1);
    if (!arguments.count && arguments.limit == 0 && options.resume && albedo::Run::exists(options.run)) {
        const albedo::RunInfo run = albedo::Run::open(options.run).info();
        // A run that was killed at its very start has no plan yet.
        if (run.planned > 0 || run.captures > 0) options.count = run.planned;
    }
    options.overwrite = arguments.force;
    options.resample = arguments.resample;
    if (!arguments.model.empty()) options.model = albedo::Model::load(arguments.model);
    for (const std::string& pair : arguments.meta) {
        const std::size_t equals = pair.find('=');
        if (equals == std::string::npos ||
            !options.fields.emplace(pair.substr(0, equals), pair.substr(equals + 1)).second)
            throw Error(ErrorCode::usage,
                        fmt::format("--meta {} must be NAME=VALUE, with each name once", pair));
    }
    return options;
}

/// Waits in short spells, so that Ctrl-C is noticed. The stream's own waits have their deadlines.
bool more_captures(albedo::Stream& stream) {
    for (bool told = false; !stream.ready(0.1);) {
        if (interrupted()) stream.cancel();
        if (stream.reconnecting() && !std::exchange(told, true))
            say("The device was lost. Waiting for it to come back.");
    }
    return stream.has_next();
}

}  // namespace

Result measure(const Arguments& arguments) {
    catch_interrupts();
    const albedo::StreamOptions options = stream_options(arguments);
    std::optional<albedo::Lot> lot;
    if (!arguments.target.empty()) {
        lot.emplace(lot_options(arguments, options.model));
        if (options.resume && albedo::Run::exists(options.run)) lot->add_file(options.run);
    }
    albedo::Stream stream = albedo::Instrument::open(arguments.address, arguments.open).stream(options);
    say_notes(stream.warnings());
    LabelCounts labels;
    if (!options.model.empty() && stream.resumed_from() > 0) {
        const albedo::Run before = albedo::Run::open(options.run);
        for (std::size_t number = 1; number <= stream.resumed_from(); ++number)
            if (const albedo::Table seeds = before.table_of(number); seeds.has_column("predicted"))
                labels.add(seeds.column("predicted").cells);
    }
    for (std::size_t saved = stream.resumed_from(); options.count == 0 || saved < options.count; ++saved) {
        if (lot && lot->decision() != albedo::Decision::open) break;
        if (stream.trigger_mode() == albedo::Trigger::manual) {
            if (!wait_for_enter(fmt::format("Put sample {} in place.", saved + 1))) break;
            stream.trigger();
        }
        if (interrupted()) break;
        if (options.count > 0)
            show_progress("Measuring", static_cast<double>(saved) / static_cast<double>(options.count));
        if (!more_captures(stream)) break;
        const albedo::Capture capture = stream.next();
        if (!watched()) say(fmt::format("Capture {} is saved.", capture.info().number));
        for (const std::string& remark : remarks_on(capture)) say(remark);
        if (!options.model.empty()) labels.add(capture.table().column("predicted").cells);
        if (lot) lot->add(capture, true);
    }
    stream.close();

    const albedo::RunInfo run = albedo::Run::open(arguments.out).info();
    Result result{{{"captures", run.captures},
                   {"seeds", run.seeds},
                   {"edge", run.edge_objects},
                   {"missed_triggers", run.missed_triggers},

                   {"id", run.id},
                   {"simulated", run.simulated}},
                  fmt::format("{} has {} captures with {} {}seeds.", arguments.out, run.captures, run.seeds,
                              run.simulated ? "simulated " : ""),
                  run.captures >= options.count};
    add_run_state(result, run);
    if (!options.model.empty()) labels.report(result);
    if (lot) {
        const Result purity = describe_lot(lot->summary());
        result.notes = purity.notes;
        result.json["lot"] = purity.json;
        result.text += '\n' + purity.text;
        if (arguments.limit > 0) result.passed = purity.passed;
    }
    return result;
}

Result simulate(const Arguments& arguments) {
    catch_interrupts();
    const auto simulator = albedo::Simulator::listen(arguments.address, arguments.port);
    print({{{"address", simulator.address()}},
           fmt::format("Serving {} at {} until Ctrl-C.", arguments.address, simulator.address())},
          arguments.json);
    wait_for_interrupt();
    return {};
}

void declare_instrument_commands(CommandLine& line) {
    CLI::App& show = line.command("demo", demo, "Do the whole job on both virtual instruments");
    line.output(show, "The folder for the results");
    show.add_option("--size", line.with.size, "The side of the head's sensor, in pixels")
        ->capture_default_str();

    CLI::App& capture = line.command("measure", measure, "Capture, store and classify");
    line.device(capture);
    line.output(capture, "The run's folder");
    capture
        .add_option("--count", line.with.count,
                    "The run's total, by default 1 or a resumed run's own; 0 goes on until Ctrl-C")
        ->check(CLI::Range(0, 1'000'000'000));
    capture
        .add_option("--reconnect", line.with.stream.reconnect_s, "Seconds to wait for a device that was lost")
        ->capture_default_str();
    capture.add_option("--scans", line.with.stream.scans, "Scans to average for each kernel")
        ->capture_default_str();
    capture.add_option("--label", line.with.stream.label, "The class of these samples");
    capture.add_option("--meta", line.with.meta, "A field of your own, as NAME=VALUE")
        ->allow_extra_args(false);
    capture.add_option_function<std::string>(
        "--view", [&line](const std::string& name) { line.with.stream.fields["view"] = name; },
        "The side that these samples show, such as germ");
    capture.add_option("--light-setup", line.with.stream.light_setup, "Head: use these strobe times");
    capture.add_flag("--all-bands", line.with.stream.all_bands,
                     "Head: strobe every LED, even if the model needs few");
    capture.add_option("--model", line.with.model, "Classify with this model");
    line.resample(capture);
    line.purity(capture, "--until",
                "Stop once purity is decided against this limit, such as 98%, or cannot be");
    capture.get_option("--target")->needs("--model");
    capture.add_flag("--resume", line.with.stream.resume, "Go on with the run if it exists")
        ->excludes("--force");
    choice(capture, "--trigger", line.with.stream.trigger,
           {{"manual", albedo::Trigger::manual},
            {"line", albedo::Trigger::line},
            {"free", albedo::Trigger::free}},
           "What starts a capture; by default the operator, or a sample changer");

    CLI::App& serve = line.command("simulate", simulate, "Serve a virtual instrument on loopback");
    line.address(serve);
    serve.add_option("--listen", line.with.port, "The TCP port; 0 picks a free one")->required();
}

}  // namespace cli
