#include "console/folder.hpp"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <sstream>

#include <fmt/format.h>
#include <unistd.h>

namespace console {
namespace {

namespace fs = std::filesystem;

constexpr auto memory_file = "console.json";

bool is_name(const std::string& name) {
    return !name.empty() && !name.starts_with('.') &&
           std::ranges::none_of(name, [](unsigned char c) { return c < ' ' || c == '/' || c == '\\'; });
}

bool has_link(const Path& path) {
    if (fs::is_symlink(path)) return true;
    std::error_code error;
    // A run that is being written may lose a file meanwhile.
    for (fs::recursive_directory_iterator each(path, error), end; !error && each != end;
         each.increment(error))
        if (std::error_code gone; each->is_symlink(gone)) return true;
    return false;
}

std::string content_of(const Path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return std::move(bytes).str();
}

std::string squeezed(std::string text) {
    std::erase_if(text, [](unsigned char letter) { return letter <= ' ' || letter > '~'; });
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return text;
}

}  // namespace

Folder::Folder(const Path& root) {
    fs::create_directories(root);
    root_ = fs::canonical(root);
    if (!fs::exists(path(memory_file))) return;
    memory_ = Json::parse(content_of(path(memory_file)), nullptr, false);
    if (!memory_.is_object() || !std::ranges::all_of(memory_, &Json::is_object))
        throw Error(ErrorCode::format, path(memory_file).string() + " is damaged; restore or remove it");
}

Path Folder::path(const std::string& name) const {
    if (name.empty() || name.size() > 200) throw Error(ErrorCode::usage, "give a name of 1 to 200 bytes");
    if (!is_name(name))
        throw Refusal(
            Status::forbidden,
            fmt::format("'{}' is no name within the console's folder: a name cannot begin with a dot, "
                        "or hold a slash",
                        name));
    if (has_link(root_ / name))
        throw Refusal(
            Status::forbidden,
            name + " has a symbolic link, which may lead out of the console's folder; copy it instead");
    return root_ / name;
}

Path Folder::file(const std::string& name, const std::string& extension) const {
    Path found = path(name);
    if (squeezed(found.extension().string()) != extension || !fs::is_regular_file(found))
        throw Refusal(Status::not_found,
                      fmt::format("the console's folder has no {} file called {}", extension, name));
    return found;
}

std::vector<std::string> Folder::names() const {
    std::vector<std::string> all;
    for (const fs::directory_entry& entry : fs::directory_iterator(root_))
        if (const std::string name = entry.path().filename().string(); is_name(name) && !entry.is_symlink())
            all.push_back(name);
    std::ranges::sort(all);
    return all;
}

std::string Folder::address(const std::string& given) const {
    const std::size_t question = given.find('?');
    const std::string device = given.substr(0, question);
    const std::size_t colon = device.find(':');
    if (colon == std::string::npos || squeezed(device.substr(0, colon)).empty()) {
        if (!squeezed(given).ends_with(".toml"))
            throw Error(ErrorCode::usage, "give an address such as tcp://HOST:PORT, or a .toml rig file");
        return file(given, ".toml").string();
    }

    const std::string scheme = squeezed(device.substr(0, colon));
    const std::string target = device.substr(device.substr(colon).starts_with("://") ? colon + 3 : colon + 1);
    if ((scheme == "serial" || scheme == "coolled" || target.starts_with('/')) &&
        !Path(target).lexically_normal().string().starts_with("/dev/"))
        throw Refusal(Status::forbidden, "a port must lie in /dev, as /dev/ttyACM0 does");
    if (question == std::string::npos) return given;

    std::vector<std::string> options = pieces_of(given.substr(question + 1), '&');
    for (std::string& option : options)
        if (const std::size_t equals = option.find('=');
            equals != std::string::npos && squeezed(option.substr(0, equals)) == "samples")
            option = "samples=" + file(option.substr(equals + 1), ".csv").string();
    return fmt::format("{}?{}", device, fmt::join(options, "&"));
}

albedo::Model Folder::model(const std::string& name) const {
    return name.empty() ? albedo::Model() : albedo::Model::load(file(name + ".model", ".model").string());
}

void Folder::store(const std::string& name, const std::string& bytes) const {
    const Path target = path(name);
    const std::string extension = squeezed(target.extension().string());
    if (extension != ".csv" && extension != ".toml" && target.extension() != ".model")
        throw Error(ErrorCode::usage, "the console takes .csv, .toml and .model files");
    const auto aside = written_aside(name, bytes);
    if (extension == ".model") albedo::Model::load(aside->string());
    const std::lock_guard lock(mutex_);
    if (!fs::exists(target))
        fs::rename(*aside, target);
    else if (content_of(target) != bytes)
        throw Error(ErrorCode::exists, "the console's folder has another " + name + "; rename yours");
}

std::shared_ptr<const Path> Folder::scratch(const std::string& name) const {
    std::string folder = (root_ / ".scratch-XXXXXX").string();
    if (!mkdtemp(folder.data())) throw Error(ErrorCode::file, "cannot write in " + root_.string());
    return {new Path(Path(folder) / name), [](const Path* file) {
                std::error_code ignored;
                fs::remove_all(file->parent_path(), ignored);
                delete file;
            }};
}

std::shared_ptr<const Path> Folder::written_aside(const std::string& name, const std::string& bytes) const {
    auto aside = scratch(name);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(aside->c_str(), "wb"), std::fclose);
    if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
        std::fflush(file.get()) != 0 || fsync(fileno(file.get())) != 0)
        throw Error(ErrorCode::file,
                    fmt::format("cannot write {}; is the disk full?", (root_ / name).string()));
    return aside;
}

Json Folder::recall(const std::string& topic, const std::string& key) const {
    const std::lock_guard lock(mutex_);
    return memory_.contains(topic) ? memory_.at(topic).value(key, Json()) : Json();
}

void Folder::remember(const std::string& topic, const std::string& key, const Json& value) {
    const std::lock_guard lock(mutex_);
    memory_[topic][key] = value;
    fs::rename(*written_aside(memory_file, cli::text_of(memory_) + '\n'), path(memory_file));
}

}  // namespace console
