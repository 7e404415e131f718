#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "commands.hpp"

namespace cli {

/// The commands, and the options that several of them share.
class CommandLine {
public:
    using Action = std::function<Result(const Arguments&)>;

    CommandLine();

    CLI::App& command(const std::string& name, const Action& action, const std::string& help);

    /// A place for the options of one command, which lasts as long as this.
    template <class Options>
    Options& keep() {
        return *static_cast<Options*>(kept_.emplace_back(std::make_shared<Options>()).get());
    }

    void address(CLI::App& to);
    void device(CLI::App& to);
    void output(CLI::App& to, const std::string& help, const std::string& name = "--out");
    void certificates(CLI::App& to);
    void resample(CLI::App& to);
    void quantity(CLI::App& to);
    void scale(CLI::App& to);
    void networks(CLI::App& to);
    void purity(CLI::App& to, const std::string& limit_name, const std::string& help);
    void report(CLI::App& to, const std::string& help);

    CLI::App app{"Calibrates, measures and classifies with multispectral heads and FT-NIR spectrometers.",
                 "albedo"};
    Arguments with;
    Action chosen;

private:
    std::vector<std::shared_ptr<void>> kept_;
};

template <class Enum>
void choice(CLI::App& to, const std::string& name, Enum& target, const std::map<std::string, Enum>& values,
            const std::string& help) {
    to.add_option_function<std::string>(
          name, [&target, values](const std::string& word) { target = values.at(word); }, help)
        ->check(CLI::IsMember(values));
}

/// Runs `job`, and names the file in the message of any error from it.
template <class Job>
auto about(const std::string& path, Job job) {
    try {
        return job();
    } catch (const albedo::Error& error) {
        throw albedo::Error(error.code(), path + ": " + error.what());
    }
}

void declare_calibration_commands(CommandLine& line);
void declare_instrument_commands(CommandLine& line);
void declare_console_command(CommandLine& line);
void declare_driver_commands(CommandLine& line);
void declare_file_commands(CommandLine& line);
void declare_seed_commands(CommandLine& line);
void declare_image_commands(CommandLine& line);
void declare_lot_commands(CommandLine& line);
void declare_model_commands(CommandLine& line);

}  // namespace cli
