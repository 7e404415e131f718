// Writers of the formats that Albedo only reads, for tests to read back.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace albedo::test {

/// Whole numbers, which every format and encoding holds exactly. The axis is even.
struct Trace {
    double first = 0;
    double last = 0;
    std::vector<double> values{};
};

/// `result` is absorbance. `earlier` is an older one, under the same type, whose status is the later in the
/// file.
std::string opus_file(const Trace& result, const Trace& earlier, const std::vector<Trace>& series);

std::string spa_file(const Trace& absorbance, const std::vector<double>& interferogram);

struct SpcForm {
    int version = 0x4B;
    bool floats = false;
    bool short_values = false;
    bool listed_axis = false;
    bool own_axes = false;
    bool directory = false;
};

std::string spc_file(const std::vector<Trace>& traces, const SpcForm& form);

enum class JcampForm { affn, pac, sqz, dif, difdup, pairs, ntuples };

std::string jcamp_block(const Trace& trace, JcampForm form);

/// Of bytes, which stand for 0 to 510 if `quantised`.
std::string hips_file(int width, int height, const std::vector<std::vector<double>>& bands, bool gzip,
                      bool quantised);

/// The parts of a workbook whose one sheet has these rows.
std::map<std::string, std::string> workbook_parts(const std::string& rows,
                                                  const std::string& after_rows = "");

std::string gzipped(const std::string& bytes);

}  // namespace albedo::test
