// Pictures and plots as JSON.
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "console/routes.hpp"

namespace console {

Json snapshot_json(const albedo::Snapshot& snapshot) {
    namespace iterators = boost::archive::iterators;
    using Digits = iterators::base64_from_binary<iterators::transform_width<const std::uint8_t*, 6, 8>>;
    const std::vector<std::uint8_t>& jpeg = snapshot.jpeg;
    std::string digits(Digits(jpeg.data()), Digits(jpeg.data() + jpeg.size()));
    digits.resize((jpeg.size() + 2) / 3 * 4, '=');
    return {{"width", snapshot.width},
            {"height", snapshot.height},
            {"true_colour", snapshot.true_colour},
            {"jpeg", std::move(digits)}};
}

Json spectrum_json(const albedo::Spectrum& spectrum) {
    return {{"axis", spectrum.axis.values},
            {"axis_unit", unit_name(spectrum.axis.unit)},
            {"quantity", quantity_name(spectrum.quantity)},
            {"values", spectrum.values},
            {"plot", plot_json(albedo::plot_spectrum(spectrum))}};
}

Json plot_json(const albedo::Plot& plot) {
    return {{"svg", plot.svg}, {"caption", plot.caption}};
}

}  // namespace console
