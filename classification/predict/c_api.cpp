#include <array>
#include <cstdio>
#include <memory>
#include <string>

#include "albedo/predict.h"
#include "predict/predictor.hpp"

struct albedo_model {  // NOLINT(readability-identifier-naming)
    std::string file;
    std::optional<albedo::predict::Predictor> predictor;
    std::vector<const char*> features;
    std::vector<const char*> classes;
    albedo_model_info info;
};

namespace albedo::predict {
namespace {

std::vector<const char*> names(const flatbuffers::Vector<flatbuffers::Offset<flatbuffers::String>>* list) {
    std::vector<const char*> result(flatbuffers::VectorLength(list));
    for (std::uint32_t i = 0; i < result.size(); ++i) result[i] = list->Get(i)->c_str();
    return result;
}

/// `read` fills in the file's bytes, and says whether it could.
template <class Read>
albedo_model_status open(albedo_model** result, Read read) try {
    *result = nullptr;
    auto model = std::make_unique<albedo_model>();
    if (!read(model->file)) return ALBEDO_MODEL_UNREADABLE;
    auto opened = Predictor::open(model->file);
    if (const Problem* problem = std::get_if<Problem>(&opened)) return *problem;

    const Predictor& predictor = model->predictor.emplace(std::move(*std::get_if<Predictor>(&opened)));
    const schema::Input& input = *predictor.model().input();
    model->features = names(input.features());
    model->classes = names(predictor.model().classes());
    model->info = {predictor.input_size(),    predictor.scratch_size(),   view(input.axis()).size(),
                   view(input.axis()).data(), input.axis_unit()->c_str(), input.quantity()->c_str(),
                   model->features.size(),    model->features.data(),     model->classes.size(),
                   model->classes.data()};
    *result = model.release();
    return ALBEDO_MODEL_OK;
} catch (const std::exception&) {
    return ALBEDO_MODEL_NO_MEMORY;
}

}  // namespace
}  // namespace albedo::predict

albedo_model_status albedo_model_open(const char* path, albedo_model** model) {
    return albedo::predict::open(model, [&](std::string& bytes) {
        const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path, "rb"), std::fclose);
        if (!file) return false;
        std::array<char, 4096> block{};
        while (const std::size_t size = std::fread(block.data(), 1, block.size(), file.get()))
            bytes.append(block.data(), size);
        return std::ferror(file.get()) == 0;
    });
}

albedo_model_status albedo_model_open_memory(const void* bytes, size_t size, albedo_model** model) {
    return albedo::predict::open(model, [&](std::string& copy) {
        if (bytes != nullptr) copy.assign(static_cast<const char*>(bytes), size);
        return bytes != nullptr;
    });
}

void albedo_model_close(albedo_model* model) {
    delete model;
}

const albedo_model_info* albedo_model_describe(const albedo_model* model) {
    return &model->info;
}

albedo_model_status albedo_model_predict(const albedo_model* model, const double* input, size_t input_size,
                                         double* scratch, size_t scratch_size,
                                         albedo_prediction* prediction) {
    using albedo::predict::Verdict;
    *prediction = {};
    if (input_size != model->info.input_size || scratch_size < model->info.scratch_size)
        return ALBEDO_MODEL_WRONG_SIZE;
    const auto outcome = model->predictor->predict({input, input_size}, {scratch, scratch_size});
    if (outcome.verdict != Verdict::invalid)
        *prediction = {outcome.verdict == Verdict::known ? ALBEDO_KNOWN : ALBEDO_UNKNOWN, outcome.best,
                       outcome.confidence, outcome.probabilities.data(), outcome.value};
    return ALBEDO_MODEL_OK;
}

const char* albedo_model_message(albedo_model_status status) {
    switch (status) {
        case ALBEDO_MODEL_OK: return "nothing is wrong";
        case ALBEDO_MODEL_UNREADABLE: return "the model cannot be read; check its path";
        case ALBEDO_MODEL_OTHER_FILE: return "it is not an Albedo model";
        case ALBEDO_MODEL_DAMAGED: return "the model is damaged; copy it again, or train it again";
        case ALBEDO_MODEL_TOO_NEW: return "a later release wrote the model; update Albedo";
        case ALBEDO_MODEL_DISAGREES:
            return "the model's check case gives another result here than where it was trained; do not use "
                   "this "
                   "build, and report it";
        case ALBEDO_MODEL_NO_MEMORY: return "the model does not fit in memory";
        case ALBEDO_MODEL_WRONG_SIZE:
            return "the input or the scratch memory has not the size that the model states";
    }
    return "the status is not known";
}
