// Transforms the interferograms of OPUS and OMNIC files as those programs do.
#include <algorithm>
#include <bit>
#include <cmath>

#include "albedo/files.hpp"
#include "calibration/interferogram.hpp"
#include "core/statistics.hpp"
#include "formats/registry.hpp"

namespace albedo {
namespace {

using calibration::Phase;
using calibration::Window;
using formats::TableBlock;
using formats::TableFile;

/// A relative RMS beyond this means that the file was made with a setting that is not known here.
constexpr double most_difference = 0.02;
constexpr double most_points = 1 << 24;

/// A block's parameters, and behind them the file's.
struct Settings {
    std::string word(const std::string& name) const {
        return formats::value_of(block.parameters.contains(name) ? block.parameters : file.about.parameters,
                                 name);
    }

    double number(const std::string& name, double fallback) const {
        return parse_number(word(name)).value_or(fallback);
    }

    double positive(const std::string& name) const {
        const double value = number(name, 0);
        if (!(value > 0 && value <= most_points))
            fail(ErrorCode::format, "the transform needs its parameter {}, which is missing or damaged",
                 name);
        return value;
    }

    const TableFile& file;
    const TableBlock& block;
};

std::size_t to_count(double value) {
    if (!(value >= 1 && value <= most_points))
        fail(ErrorCode::format, "its parameters ask for a transform of {:g} points", value);
    return static_cast<std::size_t>(value);
}

struct Scan {
    std::vector<double> values;
    std::size_t burst;
};

/// The burst lies where the file says, unless there is none there.
Scan scan_of(std::span<const double> values, double stated) {
    const std::size_t found = calibration::find_burst(values);
    const bool near = stated >= 1 && stated < static_cast<double>(values.size()) &&
                      std::abs(stated - static_cast<double>(found)) <= 32;
    return {{values.begin(), values.end()}, near ? static_cast<std::size_t>(stated) : found};
}

struct Recipe {
    std::vector<Scan> scans;
    calibration::Transform transform;
    double folding_per_cm = 0;
    double scale = 1;

    double step_per_cm() const { return 2 * folding_per_cm / static_cast<double>(transform.fft_size); }

    /// `axis` lies on the bins.
    std::vector<double> beam(const Axis& axis) const {
        std::vector<double> result(axis.size());
        for (Scan scan : scans) {
            if (transform.single_sided && 2 * scan.burst > scan.values.size()) {
                std::ranges::reverse(scan.values);
                scan.burst = scan.values.size() - 1 - scan.burst;
            }
            if (scan.burst == 0) fail(ErrorCode::format, "its interferogram has no centre burst");
            const std::vector<double> bins = calibration::single_beam(scan.values, scan.burst, transform);
            for (std::size_t i = 0; i < axis.size(); ++i)
                result[i] += bins[static_cast<std::size_t>(std::lround(axis.values[i] / step_per_cm()))] *
                             scale / static_cast<double>(scans.size());
        }
        return result;
    }

    /// Takes the size of the transform from a stored spectrum. False if that does not lie on the bins of any.
    bool adopt(const Axis& axis) {
        if (axis.unit != AxisUnit::wavenumber || axis.size() < 2) return false;
        const double step =
            std::abs(axis.values.back() - axis.values.front()) / static_cast<double>(axis.size() - 1);
        const double size = std::exp2(std::round(std::log2(2 * folding_per_cm / step)));
        const auto on_bin = [&](double position) {
            const double bin = position * size / (2 * folding_per_cm);
            return bin > -0.5 && bin < size / 2 + 0.5 && std::abs(bin - std::round(bin)) < 0.05;
        };
        if (!(size >= 4 && size <= most_points) || !std::ranges::all_of(axis.values, on_bin)) return false;
        transform.fft_size = static_cast<std::size_t>(size);
        return true;
    }

    /// The bins that span a range, falling as in the programs' own files.
    Axis axis_over(double one_end, double other_end) const {
        const double top = static_cast<double>(transform.fft_size) / 2;
        const double high =
            std::fmax(std::fmin(std::ceil(std::fmax(one_end, other_end) / step_per_cm()), top), 0);
        const double low =
            std::fmin(std::fmax(std::floor(std::fmin(one_end, other_end) / step_per_cm()), 0), high);
        return {AxisUnit::wavenumber,
                formats::evenly_spaced(high * step_per_cm(), low * step_per_cm(), to_count(high - low + 1))};
    }
};

double relative_rms(std::span<const double> ours, std::span<const double> theirs) {
    double error = 0;
    double size = 0;
    for (std::size_t i = 0; i < ours.size(); ++i) {
        if (!std::isfinite(theirs[i])) continue;
        error += std::pow(ours[i] - theirs[i], 2);
        size += theirs[i] * theirs[i];
    }
    return std::sqrt(error / size);
}

SingleBeam result_of(const Recipe& recipe, const Axis& axis, const Table* stored,
                     std::vector<std::string> notes) {
    SingleBeam result{Table{{}, axis, Quantity::counts, recipe.beam(axis), std::move(notes)},
                      calibration::windows.of(recipe.transform.apodisation.window),
                      calibration::phases.of(recipe.transform.phase), recipe.transform.fft_size,
                      not_a_number};
    if (count_nan(result.table.spectra) > 0) fail(ErrorCode::format, "its interferogram has invalid values");
    if (stored) result.difference = relative_rms(result.table.spectra, stored->spectra);
    if (result.difference > most_difference)
        fail(ErrorCode::mismatch,
             "the transform differs by {:.1f}% from the single-beam spectrum in the file, which was edited "
             "or made with a "
             "setting that is not known here; take that one with convert --block",
             100 * result.difference);
    return result;
}

const TableBlock& interferogram(const TableFile& file, const std::string& asked,
                                std::initializer_list<const char*> names) {
    for (const char* name : names) {
        const TableBlock* block = file.find(name);
        if (block && (asked.empty() || block == file.find(asked)) &&
            block->table.axis.unit == AxisUnit::index && block->table.quantity == Quantity::counts)
            return *block;
    }
    fail(ErrorCode::usage, "it holds no interferogram{}; info lists its blocks, and convert writes them",
         asked.empty() ? "" : " called " + asked);
}

Window opus_window(const std::string& code) {
    static const std::map<std::string, Window> known{{"BX", Window::boxcar},
                                                     {"TR", Window::triangular},
                                                     {"HG", Window::happ_genzel},
                                                     {"B3", Window::blackman_harris_3},
                                                     {"B4", Window::blackman_harris_4},
                                                     {"NBW", Window::norton_beer_weak},
                                                     {"NBM", Window::norton_beer_medium},
                                                     {"NBS", Window::norton_beer_strong}};
    if (!known.contains(code))
        fail(ErrorCode::format,
             "its apodisation '{}' is not known; take the file's own spectrum with convert", code);
    return known.at(code);
}

SingleBeam from_opus(const TableFile& file, const std::string& asked) {
    // OPUS's windows reach 0.9 / resolution. Its scale was found by fitting, and is the same for four
    // instruments.
    constexpr double reach = 1.8;
    constexpr double scale_per_cm = 1974.75;
    const TableBlock& block = interferogram(file, asked, {"IgSm", "IgRf"});
    const Settings settings{file, block};
    std::vector<std::string> notes;
    if (asked.empty() && block.name == "IgRf")
        notes.emplace_back("It has no interferogram of a sample, so this is the reference's spectrum.");
    const std::string phase = settings.word("PHZ");
    if (phase != "ML" && phase != "PW")
        fail(ErrorCode::format,
             "its phase correction '{}' is not known; take the file's own spectrum with convert", phase);
    if (settings.number("LFL", 0) != 0)
        fail(ErrorCode::format,
             "it was undersampled, which is not undone here; take the file's own spectrum with convert");

    std::vector<double> values = block.table.spectra;
    if (settings.number("NLI", 0) != 0 && !settings.word("NLA").empty()) {
        const double linear = settings.number("NLA", 1);
        const double square = settings.number("NLB", 0);
        for (double& value : values) value *= linear + square * value;
    }
    const std::string mode = settings.word("AQM");
    Recipe recipe{.folding_per_cm = settings.positive("HFL")};
    recipe.scale = scale_per_cm / recipe.folding_per_cm;
    const bool both_ways = mode.ends_with('D') && settings.number("PRL", 0) > 0 && values.size() > 1;
    const std::size_t points = values.size() / (both_ways ? 2 : 1);
    recipe.scans.push_back(scan_of(std::span(values).first(points), settings.number("PKL", 0)));
    if (both_ways) recipe.scans.push_back(scan_of(std::span(values).last(points), settings.number("PRL", 0)));

    const auto window_for = [&](const char* resolution) {
        return calibration::Apodisation{
            opus_window(settings.word("APF")),
            to_count(reach * recipe.folding_per_cm / settings.positive(resolution))};
    };
    calibration::Transform& transform = recipe.transform;
    transform = {window_for("RES"), 0, mode.starts_with('S'), phase == "PW" ? Phase::magnitude : Phase::mertz,
                 window_for(phase == "PW" ? "RES" : "PHR")};
    const TableBlock* own = file.find(block.name == "IgSm" ? "ScSm" : "ScRf");
    if (own && recipe.adopt(own->table.axis)) return result_of(recipe, own->table.axis, &own->table, notes);
    transform.fft_size =
        std::bit_ceil(to_count(std::fmax(settings.number("ZFF", 2), 2) *
                               static_cast<double>(std::bit_ceil(transform.apodisation.half_width))));
    return result_of(
        recipe, recipe.axis_over(settings.number("HFQ", 0), settings.number("LFQ", recipe.folding_per_cm)),
        nullptr, notes);
}

Recipe omnic_recipe(const Settings& settings, const TableBlock& block, Window window) {
    constexpr std::size_t phase_points = 128;
    const Scan scan = scan_of(block.table.spectra, settings.number("burst", 0));
    const std::size_t half_width = to_count(static_cast<double>(scan.values.size() - scan.burst));
    const bool single_sided = 2 * scan.burst < half_width;
    // The stored volts include the amplifier's gain, and the spectrum is that for a gain of 2.
    return {{scan},
            {{window, half_width},
             std::bit_ceil(to_count(std::fmax(settings.positive("fft_size"), 4))),
             single_sided,
             Phase::mertz,
             {single_sided ? window : Window::blackman_harris_3,
              std::clamp<std::size_t>(scan.burst, 1, phase_points)}},
            settings.positive("laser_per_cm") / settings.positive("sample_spacing"),
            2 / settings.positive(block.name == "background_interferogram" ? "background_gain" : "gain")};
}

/// The file does not name its window, so it is the one that gives the file's own spectrum back.
SingleBeam from_omnic(const TableFile& file, const std::string& asked) {
    const TableBlock& block =
        asked.empty()
            ? interferogram(file, asked, {"sample_interferogram", "main"})
            : interferogram(file, asked, {"sample_interferogram", "main", "background_interferogram"});
    const Table& own = file.blocks.front().table;
    const Settings settings{file, file.blocks.front()};
    const TableBlock* sample = file.find("sample_interferogram");
    const TableBlock* background = file.find("background_interferogram");
    Recipe recipe = omnic_recipe(settings, block, Window::happ_genzel);
    const bool on_bins = recipe.adopt(own.axis);
    const bool is_beam = own.quantity == Quantity::counts;
    const bool is_ratio = background && !is_beam && own.quantity != Quantity::unstated &&
                          own.quantity != Quantity::other && own.quantity != Quantity::kubelka_munk;

    double least = most_difference;
    std::optional<Window> best;
    for (std::size_t index = 0;
         index < calibration::windows.words.size() && on_bins && sample && (is_beam || is_ratio); ++index) {
        const auto beam_of = [&](const TableBlock& scan) {
            Recipe trial = omnic_recipe(settings, scan, static_cast<Window>(index));
            trial.transform.fft_size = recipe.transform.fft_size;
            return trial.beam(own.axis);
        };
        std::vector<double> ours = beam_of(*sample);
        std::vector<double> theirs = own.spectra;
        if (is_ratio) {
            const bool reflected = own.quantity == Quantity::reflectance || own.quantity == Quantity::percent;
            theirs = convert_values(theirs, own.quantity,
                                    reflected ? Quantity::reflectance : Quantity::transmittance);
            std::ranges::transform(theirs, beam_of(*background), theirs.begin(), std::multiplies());
        }
        if (const double difference = relative_rms(ours, theirs); difference < least) {
            least = difference;
            best = static_cast<Window>(index);
        }
    }
    if (best) {
        recipe = omnic_recipe(settings, block, *best);
        recipe.adopt(own.axis);
    }
    SingleBeam result =
        result_of(recipe, on_bins ? own.axis : recipe.axis_over(0, recipe.folding_per_cm),
                  on_bins && is_beam && &block == sample ? &own : nullptr,
                  {best ? fmt::format("The window {} gives the file's own spectrum back.",
                                      calibration::windows.of(*best))
                        : "The file does not tell its window, so it is OMNIC's usual one, Happ-Genzel."});
    if (best && is_ratio) result.difference = least;
    return result;
}

}  // namespace

SingleBeam single_beam(const std::string& path, const std::string& block) {
    const formats::Content content = formats::read(path);
    return concerning(path, [&] {
        const auto* file = std::get_if<TableFile>(&content);
        if (!file || (file->about.format != "OPUS" && file->about.format != "OMNIC"))
            fail(ErrorCode::usage, "only OPUS and OMNIC SPA files hold an interferogram with its parameters");
        SingleBeam result = file->about.format == "OPUS" ? from_opus(*file, block) : from_omnic(*file, block);
        formats::add_column(result.table, "id", with_replacements(Path(path).filename().string()));
        return result;
    });
}

}  // namespace albedo
