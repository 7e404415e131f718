// Bruker instruments through the OPUS command server. OPUS keeps the background, and gives absorbance.
#include <algorithm>
#include <cmath>
#include <optional>

#include "core/statistics.hpp"
#include "core/text.hpp"
#include "drivers/polled_spectrometer.hpp"
#include "drivers/registry.hpp"
#include "drivers/transports/dialogue.hpp"
#include "drivers/transports/sockets.hpp"

namespace albedo::drivers {
namespace {

using namespace std::chrono_literals;
using Lines = std::vector<std::string>;

constexpr std::size_t most_points = 1 << 16;

/// A command has no way to escape anything, so only what cannot end a value or a request is let in.
std::string safe_name(Address& address, const std::string& option) {
    std::string name = address.take(option).value_or("");
    const auto plain = [](char c) {
        return c >= ' ' && c <= '~' && !std::string_view("'\"{}[]%;#,=").contains(c);
    };
    if (name.empty() || !std::ranges::all_of(name, plain))
        fail(ErrorCode::usage, "give {}= in ASCII, without quotes, brackets or any of % ; # , =", option);
    return name;
}

/// Windows may write a decimal comma.
double number_in(const std::string& line) {
    const auto value = parse_number(with_point(line));
    if (!value) fail(ErrorCode::capture, "OPUS sent '{}' in place of a number", line);
    return *value;
}

/// In the order that OPUS sent them, which its header does not settle.
struct Block {
    double lowest = 0;
    double highest = 0;
    std::vector<double> values;

    double step() const { return (highest - lowest) / static_cast<double>(values.size() - 1); }
};

/// How much the difference varies, so that a drift in level does not count. One narrow band must.
template <class First, class Second>
double disagreement(const First& first, const Second& second, std::size_t count) {
    std::vector<double> differences(count);
    std::transform(first, first + static_cast<std::ptrdiff_t>(count), second, differences.begin(),
                   std::minus());
    return deviation(differences);
}

class Opus final : public Device, PolledSpectrometer {
public:
    Opus(Address& address, Tap& tap, const Deadline& deadline) : target_(address.target()), tap_(tap) {
        const std::string experiment = safe_name(address, "experiment");
        const std::string folder = safe_name(address, "folder");
        address.check_all_taken();
        experiment_ = fmt::format("EXP='{}', XPP='{}'", experiment, folder);
        version_ = exchange("GET_VERSION_EXTENDED", deadline).front();
        command(fmt::format("LOAD_EXPERIMENT {}\\{}", folder, experiment), 0, deadline);
        command("OPUS_PARAMETERS", 0, deadline);
        for (const std::string name : {"RES", "APF", "ZFF", "PHZ"})
            parameters_ += fmt::format(", {}={}", name, command("READ_PARAMETER " + name, 1, deadline)[1]);
        // Their names do not say which is the higher.
        const auto limit = [&](const std::string& name) {
            return number_in(command("READ_PARAMETER " + name, 1, deadline)[1]);
        };
        upper_limit_ = limit("HFQ") > limit("LFQ") ? "HFQ" : "LFQ";
    }

    Description description() const override {
        return {.serial = "OPUS-" + host_and_port(target_, 80).first,
                .model = "Bruker OPUS",
                .firmware = version_,
                .settings = experiment_ + parameters_};
    }

    Spectrometer* spectrometer() override { return this; }

private:
    Optics optics() const override {
        return {.points = most_points, .scan_time = 10s, .output = Output::absorbance, .averages = true};
    }
    Axis axis() const override { return axis_; }

    void take_background(std::size_t scans, const Deadline& deadline) override {
        command(fmt::format("COMMAND_LINE MeasureReference(0, {{{}, NSR={}}});", experiment_, scans), 0,
                deadline);
    }

    int read(std::span<double> values, Request request, const Deadline& deadline) override {
        const Block block = measure(request.scans, "", deadline);
        if (!descending_) descending_ = find_direction(block, request.scans, deadline);
        axis_ = Axis{AxisUnit::wavenumber};
        for (std::size_t i = 0; i < block.values.size(); ++i) {
            axis_.values.push_back(block.lowest + static_cast<double>(i) * block.step());
            values[i] = block.values[descending_.value_or(false) ? block.values.size() - 1 - i : i];
        }
        return 0;
    }

    /// Measures the lower part of the range again, and sees which end of the whole that matches. Nothing if
    /// the spectrum reads the same both ways within its noise, as that of the white does.
    std::optional<bool> find_direction(const Block& whole, std::size_t scans, const Deadline& deadline) {
        const Block part = measure(
            scans, fmt::format(", {}={:.0f}", upper_limit_, std::lerp(whole.lowest, whole.highest, 0.7)),
            deadline);
        const std::size_t count = part.values.size();
        if (count * 10 < whole.values.size() * 9 && std::abs(part.lowest - whole.lowest) < whole.step() / 2 &&
            std::abs(part.step() / whole.step() - 1) < 1e-3) {
            const double from_start = disagreement(part.values.begin(), whole.values.begin(), count);
            const double from_end = disagreement(part.values.rbegin(), whole.values.rbegin(), count);
            const double noise = std::min(from_start, from_end);
            if (std::max(from_start, from_end) > 5 * noise + 1e-6) return from_end < from_start;
            if (noise < 1e-3 && disagreement(whole.values.begin(), whole.values.rbegin(),
                                             whole.values.size()) <= 3 * noise + 1e-6)
                return std::nullopt;
        }
        fail(ErrorCode::device,
             "the order of OPUS's values could not be established; begin with a sample that has clear bands, "
             "and keep it still");
    }

    Block measure(std::size_t scans, const std::string& more, const Deadline& deadline) {
        const Lines result =
            command(fmt::format("COMMAND_LINE MeasureSample(0, {{{}, NSS={}, MDM=0, PLF='AB'{}}});",
                                experiment_, scans, more),
                    2, deadline);
        const std::string& file = result[2];
        if (!file.starts_with('"') || file.rfind('"') == 0)
            fail(ErrorCode::device, "OPUS named its file '{}'", file);
        command("READ_FROM_FILE " + file, 0, deadline);
        command("READ_FROM_BLOCK AB", 0, deadline);
        command("DATA_VALUES", 0, deadline);
        const Lines data = command("READ_DATA", 4, deadline);
        // Nothing marks the end of an answer, so one that is cut within its last number would pass.
        const bool whole = command("READ_DATA", 4, deadline) == data;
        command("UNLOAD_FILE " + file.substr(0, file.rfind('"') + 1), 0, deadline);
        if (!whole) fail(ErrorCode::capture, "the spectrum was cut short on its way from OPUS");

        const double count = number_in(data[1]);
        // A closing status may follow the values.
        const auto sent = static_cast<double>(data.size() - 5 - (data.back() == "OK" ? 1 : 0));
        if (count != sent || count < 16 || count > most_points)
            fail(ErrorCode::capture, "OPUS announced {} values and sent {}", count, sent);
        Block block{std::min(number_in(data[2]), number_in(data[3])),
                    std::max(number_in(data[2]), number_in(data[3]))};
        const double scale = number_in(data[4]);
        for (const std::string& line : std::span(data).subspan(5, static_cast<std::size_t>(count)))
            block.values.push_back(scale * number_in(line));
        return block;
    }

    Lines command(const std::string& text, std::size_t results, const Deadline& deadline) {
        Lines lines = exchange(text, deadline);
        if (lines.front() != "OK" || lines.size() <= results)
            fail(ErrorCode::device, "OPUS answered '{}' with '{:.200}'; check the instrument in OPUS", text,
                 join(lines, " "));
        return lines;
    }

    /// The lines that are not empty, of which there is at least one. The answer is not HTTP.
    Lines exchange(const std::string& text, const Deadline& deadline) {
        std::string request = "GET /OpusCommand.htm?";
        for (const char letter : text) request += letter == ' ' ? "%20" : std::string(1, letter);
        Dialogue link(tap_.connect([&] { return connect_tcp(target_, 80, deadline); }));
        link.send(request + "\r\nHost: localhost\r\n\r\n", deadline);
        Lines lines = split(link.read_until_closed(deadline), '\n');
        std::erase(lines, "");
        if (lines.empty() || lines.front().starts_with("HTTP/"))
            fail(ErrorCode::device, "that is not an OPUS command server");
        return lines;
    }

    std::string target_;
    Tap& tap_;
    std::string experiment_;
    std::string version_;
    std::string parameters_;
    std::string upper_limit_;
    std::optional<bool> descending_;
    Axis axis_;
};

}  // namespace

std::unique_ptr<Device> open_opus(Address& address, Tap& tap, const Deadline& deadline) {
    return std::make_unique<Opus>(address, tap, deadline);
}

}  // namespace albedo::drivers
