#include <cstring>

#include "calibration/scan_references.hpp"
#include "core/files.hpp"
#include "jobs.hpp"
#include "timing.hpp"

namespace albedo::bench {

Results scans(Words words) {
    const calibration::ScanFormat format{std::stoul(words[1]), 1 / (2 * 15798.0), 4000, 10000, 1e6};
    const std::string file = read_file(words[0]);
    const auto third = [&](std::size_t index) {
        const std::size_t size = file.size() / sizeof(double) / 3;
        calibration::Scans part{std::vector<double>(size), std::vector<std::uint8_t>(size / format.points)};
        std::memcpy(part.counts.data(), &file[index * size * sizeof(double)], size * sizeof(double));
        return part;
    };
    const calibration::ScanCorrection correct(
        average_white(format, average_dark(format, third(0)), third(1), {}));
    const calibration::Scans kernel = third(2);
    std::vector<double> absorbance;
    const double time = median_seconds([&] {
        absorbance = convert_values(correct(kernel).values, Quantity::reflectance, Quantity::absorbance);
    });
    write_file(words[0] + ".absorbance",
               {reinterpret_cast<const char*>(absorbance.data()), absorbance.size() * sizeof(double)}, true);
    return {{"absorbance", time}, {"half_width", correct.references().transform.apodisation.half_width}};
}

}  // namespace albedo::bench
