#include "sdk/backbones/store.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include <isa-l/crc64.h>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "sdk/measurement/home.hpp"

namespace albedo {
namespace {

/// A table with more would not fit in memory.
constexpr std::size_t most_features = 20'000;

Path folder() {
    return home() / "backbones";
}

Path file_of(const Backbone& backbone) {
    return folder() / fmt::format("{}_{}.onnx", backbone.name, backbone.checksum);
}

std::string checksum_of(const std::string& bytes) {
    return fmt::format(
        "{:016x}", crc64_ecma_refl(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()));
}

/// It becomes part of the names of columns and of a file.
std::string plain_name(const Path& path) {
    std::string name = lower(path.stem().string());
    std::ranges::replace_if(name, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); }, '-');
    return name;
}

}  // namespace

std::vector<Backbone> installed_backbones() {
    std::vector<Backbone> all;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder(), ignored))
        if (const auto words = split(entry.path().stem().string(), '_');
            words.size() == 2 && entry.path().extension() == ".onnx")
            all.push_back({words[0], words[1]});
    std::ranges::sort(all, {}, [](const Backbone& each) { return each.name + each.checksum; });
    return all;
}

Backbone install_backbone(const std::string& path) {
    const std::string bytes = read_file(path);
    const std::size_t features = concerning(path, [&] { return backbones::Network(bytes).feature_count(); });
    if (features == 0 || features > most_features)
        fail(ErrorCode::format,
             "{} gives {} numbers for a picture, and 1 to {} are needed; export it with its pooling", path,
             features, most_features);
    Backbone backbone{plain_name(path), checksum_of(bytes)};
    for (const Backbone& known : installed_backbones())
        if (known.checksum == backbone.checksum) backbone = known;
    make_folder(folder());
    write_file(file_of(backbone), bytes, true);
    return backbone;
}

Backbone backbones::choose(const std::string& wanted) {
    if (std::error_code ignored; std::filesystem::is_regular_file(wanted, ignored))
        return install_backbone(wanted);
    std::vector<Backbone> found = installed_backbones();
    std::erase_if(found, [&](const Backbone& each) {
        return each.checksum != wanted && each.name != plain_name(wanted + ".onnx");
    });
    if (found.size() != 1)
        fail(ErrorCode::usage, "'{}' is no file, and {} installed backbones have that name; {}", wanted,
             found.size(),
             found.empty() ? "./dev backbones exports and installs timm's"
                           : "give a checksum from albedo backbones");
    return found.front();
}

std::shared_ptr<const backbones::Network> backbones::load(const Backbone& backbone) {
    // Never destroyed, since ONNX Runtime may have shut down by then.
    static auto* const loaded = new std::map<std::string, std::shared_ptr<const Network>>;
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    std::shared_ptr<const Network>& network = (*loaded)[backbone.checksum];
    if (network) return network;

    const std::vector<Backbone> installed = installed_backbones();
    const auto found = std::ranges::find(installed, backbone.checksum, &Backbone::checksum);
    if (found == installed.end())
        fail(ErrorCode::mismatch,
             "the backbone {} with the checksum {} is not installed; copy it from where the model was "
             "trained, and give it "
             "to albedo backbones",
             backbone.name, backbone.checksum);
    const std::string bytes = read_file(file_of(*found));
    if (checksum_of(bytes) != backbone.checksum)
        fail(ErrorCode::format, "{} is damaged; give the original to albedo backbones again",
             file_of(*found).string());
    return network = std::make_shared<const Network>(bytes);
}

}  // namespace albedo
