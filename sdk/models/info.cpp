#include "sdk/models/info.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/statistics.hpp"

namespace albedo {
namespace {

Summary summary_of(std::vector<double> figures, bool regression) {
    if (regression) figures.insert(figures.begin(), 7, not_a_number);
    figures.resize(8, not_a_number);
    return {figures[0], figures[1], figures[2], figures[3], figures[4], figures[5], figures[6], figures[7]};
}

}  // namespace

ModelInfo info_of(const predict::schema::Model& model) {
    predict::schema::InputT input;
    predict::schema::ValidationT figures;
    model.input()->UnPackTo(&input);
    model.validation()->UnPackTo(&figures);
    ModelInfo info{.axis = Axis{unit_named(input.axis_unit), input.axis},
                   .quantity = quantity_named(input.quantity),
                   .features = input.features,
                   .recipe = flatbuffers::GetString(model.recipe()),
                   .training_rows = figures.training_rows,
                   .cv_accuracy = figures.cv_accuracy,
                   .test_rows = figures.test_rows,
                   .test_correct = figures.test_correct,
                   .notes = figures.notes,
                   .value = flatbuffers::GetString(model.value()),
                   .rmsecv = figures.rmsecv,
                   .rmsep = figures.rmsep,
                   .permuted = figures.permuted};
    for (const flatbuffers::String* name : *model.classes()) info.classes.push_back(name->str());
    const std::size_t classes = info.classes.size();
    const auto share = [&](double part, double whole) {
        return whole == 0 || classes == 0 ? not_a_number : part / whole;
    };
    info.test_accuracy = share(figures.test_correct, figures.test_rows);
    info.cv_strict_accuracy = share(figures.cv_strict_correct, figures.training_rows);
    info.test_strict_accuracy = share(figures.test_strict_correct, figures.test_rows);

    if (figures.confusion.size() != classes * (classes + 1))
        fail(ErrorCode::format, "the model is damaged; train it again");
    for (std::size_t row = 0; row < classes; ++row) {
        const auto counts = std::span(figures.confusion).subspan(row * (classes + 1), classes + 1);
        info.confusion.emplace_back(counts.begin(), counts.end());
    }
    for (const auto& each : figures.compared)
        info.compared.push_back({each->name, each->settings, each->saved,
                                 summary_of(each->training, classes == 0), summary_of(each->cv, classes == 0),
                                 summary_of(each->test, classes == 0)});
    const auto as_good =
        std::ranges::count_if(info.permuted, [&](double accuracy) { return accuracy >= info.cv_accuracy; });
    info.p_value = info.permuted.empty()
                       ? not_a_number
                       : static_cast<double>(as_good + 1) / static_cast<double>(info.permuted.size() + 1);
    return info;
}

}  // namespace albedo
