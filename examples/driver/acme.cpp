// A whole driver, for an imaginary array spectrometer on TCP or a serial port. It answers each line with a
// line:
//
//   ID?       its serial number
//   AXIS?     its wavelengths in nm, between spaces
//   TIME 20   sets the integration time in ms, and answers with what it applied
//   SCAN      takes a spectrum, and answers with its counts
#include <algorithm>
#include <cstdint>
#include <locale>
#include <sstream>
#include <utility>
#include <vector>

#include <albedo/plugin.hpp>

namespace {

using albedo::plugin::Call;

std::vector<double> numbers(const Call& call, const std::string& line) {
    std::istringstream words(line);
    words.imbue(std::locale::classic());
    std::vector<double> values;
    for (double value = 0; words >> value;) values.push_back(value);
    if (!words.eof() || values.empty()) call.fail(ALBEDO_CAPTURE, "the answer is not a list of numbers");
    return values;
}

class Acme {
public:
    Acme(const Call& call, const std::string& target) : link_(call, target, 7070, 115'200) {
        const std::string time = call.option("integration_ms", "20");
        // What the user typed is never sent on as it is.
        if (time.empty() || time.size() > 4 || time.find_first_not_of("0123456789") != std::string::npos)
            call.fail(ALBEDO_USAGE, "integration_ms must be a whole number up to 9999");
        serial_ = ask(call, "ID?");
        axis_ = numbers(call, ask(call, "AXIS?"));
        set_integration(call, std::stol(time) * 1000);
    }

    void describe(const Call& /*call*/, albedo_description* description) const {
        description->serial = serial_.c_str();
        description->model = "Acme NIR";
        description->settings = settings_.c_str();
    }

    void describe_optics(const Call& /*call*/, albedo_optics* optics) const {
        optics->output = ALBEDO_SINGLE_BEAM;
        optics->points = axis_.size();
        optics->full_scale = 65535;
        optics->axis_in_nm = 1;
        optics->has_dark_offset = 1;
        optics->scan_us = optics->integration_us = integration_us_;
    }

    std::int64_t set_integration(const Call& call, std::int64_t wanted_us) {
        const std::string applied = ask(call, "TIME " + std::to_string(wanted_us / 1000));
        integration_us_ = static_cast<std::int64_t>(1000 * numbers(call, applied).front());
        settings_ = "an integration time of " + applied + " ms";
        return integration_us_;
    }

    void read(const Call& call, albedo_scan* scan) {
        const std::vector<double> counts = numbers(call, ask(call, "SCAN"));
        if (counts.size() != axis_.size())
            call.fail(ALBEDO_CAPTURE, "the spectrum is not as long as the axis");
        std::ranges::copy(counts, scan->values);
        std::ranges::copy(axis_, scan->axis);
        scan->count = counts.size();
    }

private:
    std::string ask(const Call& call, const std::string& command) {
        // After a timeout the old answer may still come, and would be taken for the new one.
        if (std::exchange(unanswered_, true))
            link_.drain(call, static_cast<int>(integration_us_ / 1000) + 200);
        link_.write(call, command + '\n');
        std::string answer = link_.read_until(call, '\n');
        unanswered_ = false;
        return answer;
    }

    albedo::plugin::Stream link_;
    bool unanswered_ = false;
    std::string serial_;
    std::string settings_;
    std::vector<double> axis_;
    std::int64_t integration_us_ = 0;
};

}  // namespace

const albedo_driver* albedo_plugin(const albedo_host* host) {
    return albedo::plugin::make_driver<Acme>(host, "acme", "An example spectrometer");
}
