// bench JOB WORD... prints the job's results as a JSON object.
#include <vector>

#include <fmt/format.h>

#include "jobs.hpp"

int main(int count, char** words) try {
    using namespace albedo::bench;
    const std::map<std::string, Results (*)(Words)> jobs{
        {"tray", tray},       {"live", live},   {"scans", scans},     {"models", models},
        {"genetic", genetic}, {"stack", stack}, {"relieff", relieff}, {"protocol", protocol}};
    const std::vector<std::string> all(words, words + count);
    std::vector<std::string> entries;
    for (const auto& [name, value] : jobs.at(all.at(1))(Words(all).subspan(2)))
        entries.push_back(fmt::format("\"{}\": {:.6g}", name, value));
    fmt::print("{{{}}}\n", fmt::join(entries, ", "));
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
