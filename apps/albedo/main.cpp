// The albedo command: its options, its output and its exit status.
#include <cstdio>
#include <map>

#include <CLI/CLI.hpp>

#include "commands.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

constexpr int failure = 1;
constexpr int wrong_usage = 2;

class CommandLine {
public:
    CommandLine() {
        app.set_version_flag("--version", "albedo " + albedo::version());
        app.require_subcommand(1);
        app.add_flag("--json", with.json, "Print one JSON object");
        declare_calibration_commands();
        declare_instrument_commands();
        declare_driver_commands();
        declare_file_commands();
        declare_model_commands();
    }

    CLI::App app{"Calibrates, measures and classifies with multispectral heads and FT-NIR spectrometers.",
                 "albedo"};
    Arguments with;
    Result (*chosen)(const Arguments&) = nullptr;

private:
    CLI::App& command(const std::string& name, Result (*run)(const Arguments&), const std::string& help) {
        CLI::App& added = *app.add_subcommand(name, help)->callback([this, run] { chosen = run; });
        added.add_flag("--json", with.json, "Print one JSON object");
        return added;
    }

    void address(CLI::App& to) {
        to.add_option("address", with.address, "Such as virtual:head, tcp://HOST:PORT or a rig file")
            ->required();
    }

    void device(CLI::App& to) {
        address(to);
        to.add_option("--record", with.open.record, "Save all traffic with the device in this new file");
        to.add_option("--replay", with.open.replay, "Let such a file stand in for the device")
            ->excludes("--record");
    }

    void output(CLI::App& to, const std::string& help, const std::string& name = "--out") {
        to.add_option(name, with.out, help)->required()->check([](const std::string& path) {
            return path.empty() ? "it is empty" : "";
        });
        to.add_flag("--force", with.force, "Overwrite it if it exists");
    }

    void certificates(CLI::App& to) {
        to.add_option("--certificates", with.certificates,
                      "A TOML file that describes the plates and standards");
        to.add_option("--white-certificate", with.white_certificate,
                      "The white's reflectance: a number, or a CSV file");
        to.add_option("--dark-certificate", with.dark_certificate, "The same for the dark plate");
    }

    void resample(CLI::App& to) {
        to.add_flag("--resample", with.resample,
                    "Accept other points or another resolution than the model's");
    }

    void quantity(CLI::App& to) {
        to.add_option(
            "--quantity", with.quantity,
            "reflectance, percent or absorbance: states what a table holds, or converts one that says");
    }

    void report(CLI::App& to, const std::string& help) {
        to.add_option("--report", with.report, help);
        to.add_flag("--force", with.force, "Overwrite it if it exists");
    }

    /// One of the two is needed.
    void target(CLI::App& to) {
        CLI::Option_group& group = *to.add_option_group("What is predicted");
        group.add_option("--label", with.train.label, "The column of classes");
        group.add_option("--value", with.train.value, "The column of numbers, for a regression");
        group.require_option(1);
    }

    void references(CLI::App& to) {
        device(to);
        to.add_flag("--yes", with.yes, "Do not wait for the operator");
        report(to, "Copy the HTML certificate here");
        certificates(to);
        albedo::CalibrationOptions& options = with.calibration;
        to.add_flag("--fresh", options.fresh,
                    "The plates or the light have changed: do not compare with the last calibration");
        to.add_option("--settle", options.settle_s, "Seconds to watch a real instrument for drift")
            ->capture_default_str();
        to.add_option("--dot-pitch", with.dot_pitch_mm, "Head: the distance between the plate's dots, in mm");
        to.add_flag("--accept-marks", options.accept_marks,
                    "Head: marks on the white stay put when it is turned, so they are in the optics");
        to.add_option("--frames", options.frames, "Head: frames to average")->capture_default_str();
        to.add_option("--scans", options.scans, "Spectrometer: scans to average")->capture_default_str();
        to.add_option("--apodisation", options.apodisation, "Spectrometer: the window")
            ->capture_default_str();
        to.add_option("--phase", options.phase, "Spectrometer: mertz or magnitude")->capture_default_str();
        to.add_option("--zero-filling", options.zero_filling, "Spectrometer: 1, 2, 4, 8 or 16")
            ->capture_default_str();
    }

    void declare_calibration_commands() {
        CLI::App& lead = command("calibrate", calibrate, "Lead through the references");
        references(lead);
        lead.add_option("--valid-hours", with.calibration.valid_hours,
                        "By default 24 for a head, and 4 for a spectrometer");
        lead.add_option("--tile", with.tiles,
                        "Head: a coloured tile's spectrum, to verify the bands; may be repeated")
            ->allow_extra_args(false);

        CLI::App& test = command("qualify", qualify, "Test the instrument's performance");
        references(test);
        test.get_option("address")->required(false);
        test.add_option("--profile", with.profile, "A TOML file of limits");
        test.add_flag("--print-profile", with.print_profile, "Print the default profile, to edit");
        test.add_flag("--correct-axis", with.correct_axis,
                      "Spectrometer: correct its axis from the next calibration on");

        CLI::App& tune = command("light-setup", light_setup,
                                 "Tune a head's strobe times to a kind of sample, or list its setups");
        device(tune);
        tune.add_option("--name", with.name, "What to save it as");
        tune.add_flag("--yes", with.yes, "Do not wait for the operator");
        tune.add_flag("--force", with.force, "Overwrite it if it exists");

        CLI::App& past = command("history", history, "Show calibrations and qualifications over time");
        past.add_option("instrument", with.address, "A serial number or an address; by default all");
        report(past, "An HTML page with plots of the drift");

        CLI::App& lens = command("geometry", geometry, "Fit images of a dotted plate, one for each band");
        lens.add_option("image", with.inputs)->required();
        report(lens, "An HTML page with the residuals");
    }

    void declare_instrument_commands() {
        CLI::App& show = command("demo", demo, "Do the whole job on both virtual instruments");
        output(show, "The folder for the results");
        show.add_option("--size", with.size, "The side of the head's sensor, in pixels")
            ->capture_default_str();

        CLI::App& capture = command("measure", measure, "Capture, store and classify");
        device(capture);
        output(capture, "The run's folder");
        capture
            .add_option("--count", with.count,
                        "The run's total, by default 1 or a resumed run's own; 0 goes on until Ctrl-C")
            ->check(CLI::Range(0, 1'000'000'000));
        capture
            .add_option("--reconnect", with.stream.reconnect_s, "Seconds to wait for a device that was lost")
            ->capture_default_str();
        capture.add_option("--scans", with.stream.scans, "Scans to average for each kernel")
            ->capture_default_str();
        capture.add_option("--label", with.stream.label, "The class of these samples");
        capture.add_option("--meta", with.meta, "A field of your own, as NAME=VALUE")
            ->allow_extra_args(false);
        capture.add_option("--light-setup", with.stream.light_setup, "Head: use these strobe times");
        capture.add_option("--model", with.model, "Classify with this model");
        resample(capture);
        capture.add_flag("--resume", with.stream.resume, "Go on with the run if it exists")
            ->excludes("--force");
        choice(capture, "--trigger", with.stream.trigger,
               {{"manual", albedo::Trigger::manual},
                {"line", albedo::Trigger::line},
                {"free", albedo::Trigger::free}},
               "What starts a capture; by default the operator, or a sample changer");

        CLI::App& serve = command("simulate", simulate, "Serve a virtual instrument on loopback");
        address(serve);
        serve.add_option("--listen", with.port, "The TCP port; 0 picks a free one")->required();
    }

    void declare_driver_commands() {
        command("devices", devices, "List the instruments on USB")
            .add_option("--wait", with.wait_s, "First wait this many seconds for one to arrive or leave");
        command("drivers", drivers, "List the drivers, and the plug-ins that failed to load");
        device(command("check-driver", check_driver,
                       "Run the conformance suite, with the white reference in view"));
    }

    void declare_file_commands() {
        CLI::App& ratio = command("reflectance", reflectance, "Calibrate a raw cube that is on disk");
        ratio.add_option("raw", with.input, "The sample's cube")->required();
        ratio.add_option("--white", with.white, "The white reference's cube")->required();
        ratio.add_option("--dark", with.dark, "The dark reference's cube")->required();
        output(ratio, "A .h5, .hdr or .csv file");
        choice(ratio, "--references", with.references,
               {{"frame", albedo::References::frame}, {"line", albedo::References::line}},
               "line averages a push-broom's references over their lines");
        certificates(ratio);

        CLI::App& table = command("seeds", seeds, "Write a row for each seed of a run or a cube");
        table.add_option("input", with.input, "A run or a cube")->required();
        output(table, "A .csv or .h5 file");
        table.add_option("--region", with.region, "Look only in X,Y,W,H")->delimiter(',')->expected(4);
        table.add_option("--mean", with.means, "In place of seeds, the mean of X,Y,W,H; may be repeated")
            ->delimiter(',')
            ->excludes("--region");
        table.add_option("--model", with.model, "Classify with this model");
        resample(table);
        table.add_option("--overlay", with.overlay,
                         "A PNG picture of the seeds; numbered if there are several trays");

        command("info", info, "Describe a file or a run").add_option("path", with.input)->required();

        CLI::App& rewrite = command("convert", convert, "Write a table or a cube in another format");
        rewrite.add_option("in", with.input)->required();
        output(rewrite, "Its extension picks the format", "out");
        rewrite.add_option("--block", with.convert.block, "One of the blocks that info lists");
        rewrite
            .add_option("--capture", with.convert.capture, "Of a run: that tray's cube in place of the seeds")
            ->check(CLI::PositiveNumber);
        quantity(rewrite);
    }

    void declare_model_commands() {
        CLI::App& fit = command("train", train, "Build a model");
        fit.add_option("input", with.inputs, "Tables or runs")->required();
        target(fit);
        output(fit, "The model file");
        fit.add_option("--recipe", with.train.recipe, "auto, lda, pls-da, pls or a TOML file")
            ->capture_default_str();
        fit.add_option("--group", with.train.group, "Rows that share a value in this column stay together");
        fit.add_option("--ignore", with.train.ignore, "A column that is no feature")->allow_extra_args(false);
        fit.add_option("--test", with.train.test, "Keep rows out to test on: every:3 or random:0.3");
        quantity(fit);

        CLI::App& apply = command("predict", predict, "Classify the rows of a table or a run");
        CLI::App& judge = command("evaluate", evaluate, "Judge a model on labelled rows");
        for (CLI::App* each : {&apply, &judge}) {
            each->add_option("model", with.model)->required();
            each->add_option("input", with.inputs, "Tables or runs")->required();
            resample(*each);
            quantity(*each);
        }
        output(apply, "A .csv or .h5 file");
        target(judge);

        CLI::App& carry = command("transfer", transfer, "Make a model serve another instrument");
        carry.add_option("model", with.model);
        carry.add_option("--from", with.input, "A few samples, as the model's own instrument measured them")
            ->required();
        carry.add_option("--to", with.other, "The same samples on the other instrument");
        carry.add_option("--out", with.out, "The model for that instrument");
        carry.add_flag("--force", with.force, "Overwrite it if it exists");
        carry.add_option("--method", with.transfer.method, "auto, offset or pds")->capture_default_str();
        carry.add_option("--choose", with.count, "Only say which so many of those samples to measure")
            ->check(CLI::PositiveNumber)
            ->excludes("--to");
        resample(carry);
        quantity(carry);
    }

    template <class Enum>
    static void choice(CLI::App& to, const std::string& name, Enum& target,
                       const std::map<std::string, Enum>& values, const std::string& help) {
        to.add_option_function<std::string>(
              name, [&target, values](const std::string& word) { target = values.at(word); }, help)
            ->check(CLI::IsMember(values));
    }
};

int report_failure(albedo::ErrorCode code, const std::string& message, bool as_json) {
    say("albedo: " + message);
    if (as_json) print({{{"passed", false}, {"error", {{"code", code}, {"message", message}}}}}, true);
    return code == albedo::ErrorCode::usage ? wrong_usage : failure;
}

int run(std::span<char*> words) {
    const bool as_json = std::ranges::count(words, std::string_view("--json")) > 0;
    CommandLine line;
    try {
        line.app.parse(static_cast<int>(words.size()), words.data());
        const Result result = line.chosen(line.with);
        if (!result.json.is_null()) print(result, as_json);
        return result.passed ? 0 : failure;
    } catch (const CLI::Success& help) {
        return line.app.exit(help);
    } catch (const CLI::ParseError& error) {
        return report_failure(albedo::ErrorCode::usage, std::string(error.what()) + "; see --help", as_json);
    } catch (const albedo::Error& error) {
        return report_failure(error.code(), error.what(), as_json);
    } catch (const std::bad_alloc&) {
        return report_failure(albedo::ErrorCode::file, "the data does not fit in memory", as_json);
    } catch (const std::exception& error) {
        return report_failure(albedo::ErrorCode::file, error.what(), as_json);
    }
}

}  // namespace

void print(const Result& result, bool as_json) {
    clear_progress();
    std::puts(
        (as_json ? result.json.dump(-1, ' ', false, Json::error_handler_t::replace) : printable(result.text))
            .c_str());
    std::fflush(stdout);
}

}  // namespace cli

int main(int count, char** words) try {
    return cli::run({words, static_cast<std::size_t>(count)});
} catch (...) {
    // Even the report of a failure has failed.
    return cli::failure;
}
