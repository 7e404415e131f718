// Checks the C API with nothing else of Albedo, so that it also builds for other processors.
// Its arguments are pairs of a model and a file of cases, each of them an input and then the verdict and the
// probabilities or the value that are expected.
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <new>
#include <span>
#include <thread>
#include <vector>

#include <albedo/predict.h>

namespace {

thread_local std::size_t allocations = 0;
std::atomic<int> failures = 0;

void check(bool holds, const char* claim) {
    if (!holds && ++failures < 20) std::cerr << "Not so: " << claim << '\n';
}

void check_cases(const albedo_model* model, std::span<const double> numbers) {
    const albedo_model_info& info = *albedo_model_describe(model);
    const std::size_t outputs = info.class_count == 0 ? 1 : info.class_count;
    const std::size_t length = info.input_size + 1 + outputs;
    check(!numbers.empty() && numbers.size() % length == 0, "the cases fit the model");
    std::vector<double> scratch(info.scratch_size);
    albedo_prediction got;
    const std::size_t before = allocations;
    for (; numbers.size() >= length; numbers = numbers.subspan(length)) {
        albedo_model_predict(model, numbers.data(), info.input_size, scratch.data(), scratch.size(), &got);
        check(static_cast<double>(got.verdict) == numbers[info.input_size], "the verdict is the same");
        for (std::size_t i = 0; i < outputs && got.verdict != ALBEDO_INVALID; ++i)
            check(std::abs((info.class_count == 0 ? got.value : got.probabilities[i]) -
                           numbers[info.input_size + 1 + i]) < 1e-4,
                  "the outputs are the same");
    }
    check(allocations == before, "a prediction allocates nothing");
}

void check_refusals(const albedo_model* model, std::string bytes) {
    const albedo_model_info& info = *albedo_model_describe(model);
    std::vector<double> input(info.input_size, NAN);
    std::vector<double> scratch(info.scratch_size);
    albedo_prediction got;
    check(albedo_model_predict(model, input.data(), input.size(), scratch.data(), scratch.size(), &got) ==
                  ALBEDO_MODEL_OK &&
              got.verdict == ALBEDO_INVALID,
          "NaN is invalid");
    check(albedo_model_predict(model, input.data(), input.size(), scratch.data(), scratch.size() - 1, &got) ==
              ALBEDO_MODEL_WRONG_SIZE,
          "too little scratch memory is refused");
    albedo_model* other = nullptr;
    check(albedo_model_open_memory(bytes.data(), bytes.size() - 1, &other) == ALBEDO_MODEL_DAMAGED,
          "a cut file is refused");
    bytes[bytes.size() / 2] ^= 1;
    check(albedo_model_open_memory(bytes.data(), bytes.size(), &other) == ALBEDO_MODEL_DAMAGED,
          "a changed bit is refused");
    check(albedo_model_open("", &other) == ALBEDO_MODEL_UNREADABLE && other == nullptr,
          "a missing file is refused");
}

void check_model(const char* path, const char* cases_path) {
    std::ifstream cases(cases_path);
    const std::vector<double> numbers(std::istream_iterator<double>(cases), {});
    std::ifstream file(path, std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    albedo_model* from_file = nullptr;
    albedo_model* from_memory = nullptr;
    const std::size_t before = allocations;
    check(albedo_model_open(path, &from_file) == ALBEDO_MODEL_OK, path);
    check(allocations > before, "the library's allocations are counted");
    check(albedo_model_open_memory((' ' + bytes).data() + 1, bytes.size(), &from_memory) == ALBEDO_MODEL_OK,
          "any address serves");
    if (from_file != nullptr && from_memory != nullptr) {
        std::vector<std::jthread> threads(4);
        for (std::jthread& thread : threads)
            thread = std::jthread(check_cases, from_file, std::span(numbers));
        check_cases(from_memory, numbers);
        check_refusals(from_file, bytes);
    }
    albedo_model_close(from_file);
    albedo_model_close(from_memory);
}

}  // namespace

void* operator new(std::size_t size) {
    ++allocations;
    if (void* memory = std::malloc(size + 1)) return memory;
    throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

int main(int count, char** words) try {
    for (int word = 1; word + 1 < count; word += 2) check_model(words[word], words[word + 1]);
    std::cout << count / 2 << " models checked\n";
    return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
