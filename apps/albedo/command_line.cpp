#include "command_line.hpp"

namespace cli {

CommandLine::CommandLine() {
    app.set_version_flag("--version", "albedo " + albedo::version());
    app.require_subcommand(1);
    app.add_flag("--json", with.json, "Print one JSON object");
    for (const auto declare :
         {declare_calibration_commands, declare_instrument_commands, declare_driver_commands,
          declare_file_commands, declare_seed_commands, declare_image_commands, declare_model_commands,
          declare_lot_commands, declare_console_command})
        declare(*this);
}

CLI::App& CommandLine::command(const std::string& name, const Action& action, const std::string& help) {
    CLI::App& added = *app.add_subcommand(name, help)->callback([this, action] { chosen = action; });
    added.add_flag("--json", with.json, "Print one JSON object");
    return added;
}

void CommandLine::address(CLI::App& to) {
    to.add_option("address", with.address, "Such as virtual:head, tcp://HOST:PORT or a rig file")->required();
}

void CommandLine::device(CLI::App& to) {
    address(to);
    to.add_option("--record", with.open.record, "Save all traffic with the device in this new file");
    to.add_option("--replay", with.open.replay, "Let such a file stand in for the device")
        ->excludes("--record");
}

void CommandLine::output(CLI::App& to, const std::string& help, const std::string& name) {
    to.add_option(name, with.out, help)->required()->check([](const std::string& path) {
        return path.empty() ? "it is empty" : "";
    });
    to.add_flag("--force", with.force, "Overwrite it if it exists");
}

void CommandLine::certificates(CLI::App& to) {
    to.add_option("--certificates", with.certificates, "A TOML file that describes the plates and standards");
    to.add_option("--white-certificate", with.white_certificate,
                  "The white's reflectance: a number, or a CSV file");
    to.add_option("--dark-certificate", with.dark_certificate, "The same for the dark plate");
}

void CommandLine::resample(CLI::App& to) {
    to.add_flag("--resample", with.resample, "Accept other points or another resolution than the model's");
}

void CommandLine::quantity(CLI::App& to) {
    to.add_option("--quantity", with.quantity,
                  "reflectance, percent or absorbance: states what a table holds, or converts one that says");
}

void CommandLine::report(CLI::App& to, const std::string& help) {
    to.add_option("--report", with.report, help);
    to.add_flag("--force", with.force, "Overwrite it if it exists");
}

}  // namespace cli
