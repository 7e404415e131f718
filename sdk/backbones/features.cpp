#include "sdk/backbones/features.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "imaging/crops.hpp"
#include "sdk/backbones/store.hpp"

namespace albedo::backbones {
namespace {

void check_fit(const Source& source, const imaging::Image& image) {
    if (source.unit != unit_of(image))
        fail(ErrorCode::mismatch,
             "the network's pictures are measured in {}, and this image in {}; give photos their --scale, "
             "both to train and to classify",
             source.unit, unit_of(image));
    if (source.colours != colours_of(image))
        fail(ErrorCode::mismatch,
             "the network's pictures are in {}, and this image gives {}; use the same bands", source.colours,
             colours_of(image));
    if (const double pixels = source.window / image.scale(); !(pixels >= 4 && pixels <= 16384))
        fail(ErrorCode::mismatch, "a window of {} {} has {:.0f} pixels here; check it and the scale",
             source.window, source.unit, pixels);
}

}  // namespace

std::string Source::prefix() const {
    return fmt::format("cnn_{}_{}_{}_{}_{}_", backbone.name, backbone.checksum, colours, window, unit);
}

std::vector<Source> sources_of(const Model& model) {
    std::vector<Source> sources;
    for (const std::string& feature : model.info().features) {
        const std::vector<std::string> words = split(feature, '_');
        if (words.size() != 7 || words[0] != "cnn") continue;
        const Source source{Backbone{words[1], words[2]}, words[3], parse_number(words[4]).value_or(0),
                            words[5]};
        if (!std::ranges::contains(sources, source.prefix(), &Source::prefix)) sources.push_back(source);
    }
    return sources;
}

std::string colours_of(const imaging::Image& image) {
    const std::vector<double>& bands = image.info.axis.values;
    return imaging::Observer(image).sees_hues()
               ? "colour"
               : fmt::format("{}-bands-{:g}-to-{:g}", bands.size(), bands.front(), bands.back());
}

std::string unit_of(const imaging::Image& image) {
    return image.info.mm_per_pixel > 0 ? "mm" : "px";
}

Picture portrait_of(const Source& source, const imaging::Image& image, const Seed& seed) {
    return imaging::portrait(image, imaging::Observer(image), seed, source.window,
                             load(source.backbone)->side());
}

std::vector<std::vector<float>> features_of(const std::vector<Source>& sources, const imaging::Image& image,
                                            const std::vector<Seed>& seeds) {
    std::vector<std::vector<float>> rows(seeds.size());
    for (const Source& source : sources) {
        check_fit(source, image);
        const auto network = load(source.backbone);
        parallel_for(seeds.size(), [&](std::size_t index) {
            const Seed& seed = seeds[index];
            const bool valid = !seed.outline.empty() && (image.is_photo() || count_nan(seed.spectrum) == 0);
            const std::vector<float> features = valid ? network->features_of(portrait_of(source, image, seed))
                                                      : std::vector<float>(network->feature_count(), NAN);
            rows[index].insert(rows[index].end(), features.begin(), features.end());
        });
    }
    return rows;
}

std::vector<Column> columns_of(const std::vector<Source>& sources,
                               const std::vector<std::vector<float>>& rows) {
    std::vector<Column> columns;
    for (const Source& source : sources)
        for (std::size_t index = 0, count = load(source.backbone)->feature_count(); index < count; ++index)
            columns.push_back({source.prefix() + std::to_string(index)});
    parallel_for(columns.size(), [&](std::size_t index) {
        for (const std::vector<float>& row : rows)
            columns[index].cells.push_back(fmt::format("{}", row[index]));
    });
    return columns;
}

Table input_for(const Model& model, const CaptureData& capture) {
    Table table = capture.table;
    if (const std::vector<Source> sources = sources_of(model); !sources.empty())
        std::ranges::move(columns_of(sources, features_of(sources, capture.view(), capture.seeds)),
                          std::back_inserter(table.columns));
    return table;
}

}  // namespace albedo::backbones

std::vector<albedo::Backbone> albedo::backbones_of(const Model& model) {
    std::vector<Backbone> needed;
    for (const backbones::Source& source : backbones::sources_of(model)) needed.push_back(source.backbone);
    return needed;
}
