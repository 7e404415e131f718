// ONNX Runtime is loaded only when it is needed. Its C interface is a table of functions that only ever
// grows, so their places in it serve in place of its header, which its makers' Python package lacks.
#include "sdk/backbones/network.hpp"

#include <array>
#include <cstdint>
#include <cstdlib>

#include <dlfcn.h>

#include "core/fail.hpp"

namespace albedo::backbones {
namespace {

constexpr std::uint32_t api_version = 16;
constexpr int float_elements = 1;
constexpr int fatal_messages_only = 4;
constexpr std::int64_t usual_side = 224;

enum class Api {
    get_error_message = 2,
    create_env = 3,
    disable_telemetry_events = 6,
    create_session_from_array = 8,
    run = 9,
    create_session_options = 10,
    set_intra_op_num_threads = 24,
    session_get_input_type_info = 33,
    session_get_input_name = 36,
    session_get_output_name = 37,
    create_tensor_with_data = 49,
    get_tensor_mutable_data = 51,
    cast_type_info_to_tensor_info = 55,
    get_tensor_element_type = 60,
    get_dimensions_count = 61,
    get_dimensions = 62,
    get_tensor_shape_element_count = 64,
    get_tensor_type_and_shape = 65,
    create_cpu_memory_info = 69,
    allocator_free = 76,
    get_allocator_with_default_options = 78,
    release_status = 93,
    release_memory_info = 94,
    release_session = 95,
    release_value = 96,
    release_type_info = 98,
    release_tensor_type_and_shape_info = 99,
    release_session_options = 100,
};

// NOLINTBEGIN(concurrency-mt-unsafe): once, and no other way stops later releases from reporting to their
// makers
void* const* load_table() {
    setenv("ORT_DISABLE_TELEMETRY", "1", 1);
    const char* chosen = std::getenv("ALBEDO_ONNXRUNTIME");
    void* library = dlopen(chosen ? chosen : "$ORIGIN/albedo/libonnxruntime.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library && !chosen) library = dlopen("libonnxruntime.so.1", RTLD_NOW | RTLD_LOCAL);
    using GetApi = void* const* (*)(std::uint32_t);
    const auto base =
        reinterpret_cast<const GetApi* (*)()>(library ? dlsym(library, "OrtGetApiBase") : nullptr);
    void* const* table = base ? (*base())(api_version) : nullptr;
    if (!table)
        fail(ErrorCode::file,
             "networks need ONNX Runtime 1.{} or later; set ALBEDO_ONNXRUNTIME to its library, "
             "install the Python package's extra 'onnx', or run ./dev backbones in a checkout",
             api_version);
    return table;
}
// NOLINTEND(concurrency-mt-unsafe)

template <class Result, class... Arguments>
Result invoke(Api function, Arguments... arguments) {
    static void* const* const table = load_table();
    return reinterpret_cast<Result (*)(Arguments...)>(table[static_cast<int>(function)])(arguments...);
}

template <class... Arguments>
void call(Api function, Arguments... arguments) {
    void* status = invoke<void*>(function, arguments...);
    if (!status) return;
    const std::string message = invoke<const char*>(Api::get_error_message, status);
    invoke<void>(Api::release_status, status);
    fail(ErrorCode::format, "ONNX Runtime refused the network, which must be one whole .onnx file: {}",
         message);
}

/// For a function that answers in its last argument.
template <class Answer = void*, class... Arguments>
Answer ask(Api function, Arguments... arguments) {
    Answer answer{};
    call(function, arguments..., &answer);
    return answer;
}

std::shared_ptr<void> owned(void* object, Api release) {
    return {object, [release](void* each) { invoke<void>(release, each); }};
}

void* environment() {
    static void* const shared = [] {
        void* made = ask(Api::create_env, fatal_messages_only, "albedo");
        call(Api::disable_telemetry_events, made);
        return made;
    }();
    return shared;
}

std::string first_name(Api function, void* session) {
    void* allocator = ask(Api::get_allocator_with_default_options);
    char* text = ask<char*>(function, session, std::size_t{0}, allocator);
    std::string name = text;
    call(Api::allocator_free, allocator, text);
    return name;
}

int input_side(void* session) {
    const auto type =
        owned(ask(Api::session_get_input_type_info, session, std::size_t{0}), Api::release_type_info);
    void* tensor = ask(Api::cast_type_info_to_tensor_info, type.get());
    std::array<std::int64_t, 4> shape{};
    if (tensor && ask<std::size_t>(Api::get_dimensions_count, tensor) == shape.size())
        call(Api::get_dimensions, tensor, shape.data(), shape.size());
    // A size that the network leaves open is negative.
    if (shape[1] != 3 || shape[2] != shape[3] || shape[2] == 0 || shape[2] > 4096)
        fail(ErrorCode::format, "a backbone's input must be one square RGB picture, as 1 x 3 x side x side");
    return static_cast<int>(shape[2] < 0 ? usual_side : shape[2]);
}

}  // namespace

Network::Network(std::string_view file) {
    const auto options = owned(ask(Api::create_session_options), Api::release_session_options);
    call(Api::set_intra_op_num_threads, options.get(), 1);
    session_ =
        owned(ask(Api::create_session_from_array, environment(), file.data(), file.size(), options.get()),
              Api::release_session);
    input_ = first_name(Api::session_get_input_name, session_.get());
    output_ = first_name(Api::session_get_output_name, session_.get());
    side_ = input_side(session_.get());
    feature_count_ =
        features_of({side_, side_, std::vector<std::uint8_t>(std::size_t{3} * side_ * side_)}).size();
}

std::vector<float> Network::features_of(const Picture& picture) const {
    constexpr std::array mean{0.485F, 0.456F, 0.406F};
    constexpr std::array deviation{0.229F, 0.224F, 0.225F};
    std::vector<float> planes(picture.rgb.size());
    for (std::size_t i = 0; i < planes.size(); ++i)
        planes[i % 3 * (planes.size() / 3) + i / 3] =
            (static_cast<float>(picture.rgb[i]) / 255 - mean[i % 3]) / deviation[i % 3];

    const std::array<std::int64_t, 4> shape{1, 3, side_, side_};
    const auto memory = owned(ask(Api::create_cpu_memory_info, 0, 0), Api::release_memory_info);
    const auto input = owned(ask(Api::create_tensor_with_data, memory.get(), planes.data(),
                                 planes.size() * sizeof(float), shape.data(), shape.size(), float_elements),
                             Api::release_value);
    const std::array inputs{input.get()};
    const std::array input_names{input_.c_str()};
    const std::array output_names{output_.c_str()};
    const auto output = owned(ask(Api::run, session_.get(), static_cast<void*>(nullptr), input_names.data(),
                                  inputs.data(), inputs.size(), output_names.data(), output_names.size()),
                              Api::release_value);
    const auto type =
        owned(ask(Api::get_tensor_type_and_shape, output.get()), Api::release_tensor_type_and_shape_info);
    const auto count = ask<std::size_t>(Api::get_tensor_shape_element_count, type.get());
    if (ask<int>(Api::get_tensor_element_type, type.get()) != float_elements ||
        (feature_count_ > 0 && count != feature_count_))
        fail(ErrorCode::format, "a backbone's first output must be a fixed number of 32-bit floats");
    const float* values = ask<float*>(Api::get_tensor_mutable_data, output.get());
    return {values, values + count};
}

}  // namespace albedo::backbones
