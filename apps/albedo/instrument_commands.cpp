#include <chrono>
#include <thread>

#include <fmt/core.h>

#include "commands.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

using albedo::Error;
using albedo::ErrorCode;

/// An operator gets to put right what was wrong, and to repeat that step alone.
void take_step(albedo::Procedure& procedure, bool unattended) {
    const albedo::Prompt prompt = procedure.prompt();
    const bool ask = prompt.needs_operator && !unattended;
    if (!ask) say(prompt.text);
    if (ask && !wait_for_enter(prompt.text))
        throw Error(ErrorCode::cancelled, "the calibration was not finished; without an operator, use --yes");
    try {
        procedure.proceed();
    } catch (const Error& error) {
        if (!ask || error.code() != ErrorCode::calibration) throw;
        say(error.what());
    }
}

albedo::StreamOptions stream_options(const Arguments& arguments) {
    albedo::StreamOptions options = arguments.stream;
    options.run = arguments.out;
    options.count = arguments.count.value_or(1);
    if (!arguments.count && options.resume && albedo::Run::exists(options.run)) {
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

void remark_on(const albedo::Capture& capture) {
    const albedo::CaptureInfo& info = capture.info();
    const auto remark = [&](bool applies, const std::string& text) {
        if (applies) say(fmt::format("Capture {} {}.", info.number, text));
    };
    const auto moved = std::ranges::count(capture.seeds(), true, &albedo::Seed::moved);
    remark(!watched(), "is saved");
    remark(info.reopenings > 0, "came after the device was lost and found again");
    remark(moved > 0, fmt::format("has {} seeds that moved, which have no spectrum", moved));
    remark(info.empty, "is empty");
    remark(info.unchanged, "looks like the one before it");
    remark(info.retries > 0, "had to be repeated");
    remark(info.missed_triggers > 0,
           fmt::format("came after {} triggers that gave none", info.missed_triggers));
    remark(info.edge_objects > 0,
           fmt::format("has {} objects on its edge, which were not measured", info.edge_objects));
}

}  // namespace

albedo::Certificates certificates_of(const Arguments& arguments) {
    albedo::Certificates certificates;
    if (!arguments.white_certificate.empty())
        certificates.white = albedo::read_certificate(arguments.white_certificate);
    if (!arguments.dark_certificate.empty())
        certificates.dark = albedo::read_certificate(arguments.dark_certificate);
    return certificates;
}

Result calibrate(const Arguments& arguments) {
    catch_interrupts();
    albedo::CalibrationOptions options = arguments.calibration;
    options.certificates = certificates_of(arguments);
    for (const std::string& tile : arguments.tiles) options.tiles.push_back(albedo::read_certificate(tile));
    options.progress = progress_bar("Measuring");
    albedo::Instrument instrument = albedo::Instrument::open(arguments.address, arguments.open);
    albedo::Procedure procedure = instrument.begin_calibration(options);
    while (!procedure.done()) take_step(procedure, arguments.yes);

    const albedo::CalibrationInfo info = procedure.result();
    Result result{{{"passed", true},
                   {"id", info.id},
                   {"serial", info.serial},
                   {"simulated", instrument.info().simulated},
                   {"path", info.path},
                   {"expires", info.expires},
                   {"reference_basis", info.reference_basis},
                   {"invalid", info.invalid}},
                  fmt::format("{} is calibrated for {:.3g} hours; its reflectance is {}.", info.serial,
                              (info.expires - info.time) / 3600, info.reference_basis)};
    if (instrument.info().kind == albedo::InstrumentKind::head) {
        result.json.update({{"mm_per_pixel", info.mm_per_pixel}, {"residual_px", info.residual_px}});
        result.text += fmt::format("\nA pixel is {:.4g} mm, and the dots fit within {:.3f} px.",
                                   info.mm_per_pixel, info.residual_px);
    }
    if (const std::string identity = instrument.info().band_identity; !identity.empty()) {
        result.json["band_identity"] = identity;
        result.text += fmt::format("\nBand identity is {}.{}", identity,
                                   identity == "verified" ? "" : " Verify it with --tile.");
    }
    return result;
}

Result measure(const Arguments& arguments) {
    catch_interrupts();
    const albedo::StreamOptions options = stream_options(arguments);
    albedo::Stream stream = albedo::Instrument::open(arguments.address, arguments.open).stream(options);
    say_notes(stream.warnings());
    LabelCounts labels;
    for (std::size_t saved = stream.resumed_from(); options.count == 0 || saved < options.count; ++saved) {
        if (stream.trigger_mode() == albedo::Trigger::manual) {
            if (!wait_for_enter(fmt::format("Put sample {} in place.", saved + 1))) break;
            stream.trigger();
        }
        if (interrupted()) break;
        if (options.count > 0)
            show_progress("Measuring", static_cast<double>(saved) / static_cast<double>(options.count));
        if (!more_captures(stream)) break;
        const albedo::Capture capture = stream.next();
        remark_on(capture);
        if (!options.model.empty()) labels.add(capture.table().column("predicted").cells);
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
    return result;
}

Result simulate(const Arguments& arguments) {
    catch_interrupts();
    const auto simulator = albedo::Simulator::listen(arguments.address, arguments.port);
    print({{{"address", simulator.address()}},
           fmt::format("Serving {} at {} until Ctrl-C.", arguments.address, simulator.address())},
          arguments.json);
    while (!interrupted()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return {};
}

}  // namespace cli
