#include "sdk/acquisition/fewer_bands.hpp"

#include <algorithm>
#include <set>

#include "core/fail.hpp"
#include "core/resampling.hpp"
#include "sdk/measurement/seed_table.hpp"
#include "sdk/measurement/stamps.hpp"

namespace albedo::acquisition {

std::shared_ptr<const Calibration> with_bands_for(std::shared_ptr<const Calibration> calibration,
                                                  const ModelInfo& model) {
    const HeadCalibration* head = calibration->head();
    if (!head || model.axis.size() == 0 || !std::ranges::all_of(model.features, comes_from_outline))
        return calibration;
    const Resampler picks =
        concerning("the input does not fit the model", [&] { return Resampler(head->axis, model.axis); });
    std::set<std::size_t> needed(picks.sources().begin(), picks.sources().end());
    needed.insert(head->bands.size() - 1);
    if (!picks.exact() || needed.size() == head->bands.size()) return calibration;

    const auto result = std::make_shared<Calibration>(*calibration);
    result->info.id = new_uuid();
    result->info.path.clear();
    result->settings.emplace("carried over from", calibration->info.id);
    auto& fewer = std::get<HeadCalibration>(result->references);
    std::vector<BandCalibration> all = std::exchange(fewer.bands, {});
    fewer.axis.values.clear();
    for (const std::size_t band : needed) {
        fewer.bands.push_back(std::move(all[band]));
        fewer.axis.values.push_back(head->axis.values[band]);
    }
    return result;
}

}  // namespace albedo::acquisition
