#include "sdk/storage/labels.hpp"

#include "sdk/storage/journal.hpp"

namespace albedo::storage {

Labels read_labels(const Path& path, const std::string& run) {
    Labels labels;
    Journal::each_line(path, [&](const Json& line) {
        if (line.at("run") != run) return;
        for (const std::string& seed : line.at("seeds").get<std::vector<std::string>>())
            labels[seed] = line.at("label");
    });
    return labels;
}

void append_labels(const Path& path, const std::string& run, const std::vector<std::string>& seeds,
                   const std::string& label) {
    // A journal refuses a second writer, and within one program they can take turns.
    static std::mutex turn;
    const std::lock_guard lock(turn);
    // Made so, its name survives a power cut.
    if (std::error_code ignored; !std::filesystem::exists(path, ignored)) write_file(path, "", false);
    Journal journal(path);
    journal.mend();
    journal.append({{"run", run}, {"label", label}, {"seeds", seeds}});
}

}  // namespace albedo::storage
