#pragma once

#include <map>
#include <string>
#include <vector>

namespace albedo {

struct HistoryEntry {
    std::string kind{};  ///< "calibration" or "qualification".
    std::string id{};
    std::string serial{};
    double time = 0;     ///< In seconds since 1970.
    std::string date{};  ///< The same in ISO 8601.
    bool passed = true;
    std::map<std::string, double> figures{};
    std::string certificate{};  ///< The path of its HTML page.
};

/// All that is stored of that instrument, or of every one, by serial number and then by time.
std::vector<HistoryEntry> history(const std::string& serial = "");

/// An HTML page that plots each figure over time.
void write_history_report(const std::vector<HistoryEntry>& records, const std::string& path,
                          bool overwrite = false);

}  // namespace albedo
