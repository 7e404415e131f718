#include "command_line.hpp"

namespace cli {
namespace {

Result report(const Arguments& arguments, const std::vector<std::string>& outputs) {
    for (const std::string& path : outputs) albedo::check_output(path, arguments.force);
    albedo::Lot lot(lot_options(
        arguments, arguments.model.empty() ? albedo::Model() : albedo::Model::load(arguments.model)));
    for (const std::string& path : arguments.inputs) lot.add_file(path);
    Result result = describe_lot(lot.summary());
    for (const std::string& path : outputs) lot.write_report(path, arguments.force);
    return result;
}

}  // namespace

albedo::LotOptions lot_options(const Arguments& arguments, const albedo::Model& model) {
    return {model, arguments.target, arguments.limit, arguments.resample, arguments.model};
}

void CommandLine::purity(CLI::App& to, const std::string& limit_name, const std::string& help) {
    CLI::Option* target = to.add_option("--target", with.target, "The class that the lot is declared to be");
    // A bare 98 can only mean percent.
    const auto read = [this, limit_name](const std::string& text) {
        const bool percent = text.ends_with('%');
        double value = 0;
        if (!CLI::detail::lexical_cast(text.substr(0, text.size() - (percent ? 1 : 0)), value) ||
            !(value > 0))
            throw CLI::ValidationError(limit_name, "write a purity such as 98% or 0.98");
        with.limit = percent || value > 1 ? value / 100 : value;
    };
    to.add_option_function<std::string>(limit_name, read, help)->needs(target)->needs("--model");
}

void declare_lot_commands(CommandLine& line) {
    auto& outputs = line.keep<std::vector<std::string>>();
    CLI::App& tell = line.command(
        "report", [&outputs](const Arguments& arguments) { return report(arguments, outputs); },
        "Report on the purity of a lot");
    tell.add_option("input", line.with.inputs, "Runs, tables of seeds, cubes or photos of one lot")
        ->required();
    tell.add_option("--out", outputs, "A .html, .csv or .json file; may be repeated")
        ->allow_extra_args(false);
    tell.add_flag("--force", line.with.force, "Overwrite them if they exist");
    tell.add_option("--model", line.with.model, "Classify with this model, and correct for its mistakes");
    line.resample(tell);
    line.purity(tell, "--limit", "Decide against this purity, such as 98%");
}

}  // namespace cli
