#include "drivers/plugins/loader.hpp"

#include <cstdlib>
#include <set>

#include <dlfcn.h>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "drivers/plugins/host.hpp"

// NOLINTBEGIN(concurrency-mt-unsafe): nothing here sets a variable, and glibc's dlerror is per thread
namespace albedo::drivers {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> folders() {
    const char* listed = std::getenv("ALBEDO_PLUGIN_PATH");
    std::vector<std::string> all = split(listed ? listed : "", ':');
    std::erase(all, "");
    Dl_info library{};
    if (dladdr(reinterpret_cast<void*>(&folders), &library))
        all.push_back(Path(library.dli_fname).replace_filename("albedo").lexically_normal().string());
    return all;
}

Driver load(const Path& path) {
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* entry = library ? dlsym(library, "albedo_plugin") : nullptr;
    if (!entry) fail(ErrorCode::device, "{}", dlerror());
    const albedo_driver table = copy_table(reinterpret_cast<decltype(&albedo_plugin)>(entry)(&plugin_host()));
    if (table.abi != ALBEDO_PLUGIN_ABI)
        fail(ErrorCode::device,
             "it was built for plug-in interface {}, and this Albedo has {}; update the older", table.abi,
             ALBEDO_PLUGIN_ABI);
    check_driver_table(table);
    return {lower(table.name), table.summary ? table.summary : "",
            [table](Address& address, Tap& tap, const Deadline& deadline) {
                return open_plugin_device(table, address, tap, deadline);
            },
            path.string()};
}

}  // namespace

std::vector<Driver> load_plugins() {
    std::vector<Driver> drivers;
    for (const std::string& folder : folders()) {
        std::set<Path> files;
        std::error_code ignored;
        for (const auto& entry : fs::directory_iterator(folder, ignored))
            if (entry.path().extension() == ".so") files.insert(fs::absolute(entry.path()));
        for (const Path& file : files) {
            try {
                drivers.push_back(load(file));
            } catch (const Error& error) {
                drivers.push_back(
                    {.name = file.stem().string(), .plugin = file.string(), .problem = error.what()});
            }
        }
    }
    return drivers;
}

}  // namespace albedo::drivers
// NOLINTEND(concurrency-mt-unsafe)
