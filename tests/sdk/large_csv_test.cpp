// The short cuts that make a large table quick to read.
#include <bit>
#include <charconv>
#include <random>

#include <fmt/format.h>

#include "formats/csv.hpp"
#include "formats/plain_number.hpp"
#include "support/support.hpp"

namespace albedo::test {

TEST_CASE("a plain number is read to the same bit as by the standard library, and nothing else is taken") {
    constexpr std::string_view strays = "/:.-+e ,\xB0\xFF";
    std::mt19937 random(1);
    int taken = 0;
    int wrong = 0;
    for (int round = 0; round < 200'000; ++round) {
        std::string text(1 + (random() % 19), '0');
        for (char& digit : text) digit = static_cast<char>('0' + (random() % 10));
        if (random() % 8 > 0) text[random() % text.size()] = '.';
        if (random() % 4 == 0) text[random() % text.size()] = strays[random() % strays.size()];
        if (random() % 4 == 0) text.insert(0, "-");
        double ours = 0;
        double theirs = 0;
        if (!formats::read_plain_number(text, '.', ours)) continue;
        ++taken;
        const char* end = text.data() + text.size();
        const bool whole = std::from_chars(text.data(), end, theirs).ptr == end;
        wrong += whole && std::bit_cast<std::uint64_t>(ours) == std::bit_cast<std::uint64_t>(theirs) ? 0 : 1;
    }
    CHECK(wrong == 0);
    CHECK(taken > 100'000);
}

TEST_CASE("a table that is read in stretches keeps its quoted line ends and its row numbers") {
    const std::string end = GENERATE("\n", "\r\n", "\r");
    constexpr std::size_t rows = 9000;
    const std::string note = "a\nlong\nnote,\nwith\nmany\nlines\nand\n\nso\non\nand\nso\nforth";
    std::string text = "id,note,400,500,600" + end;
    for (std::size_t row = 0; row < rows; ++row)
        text += fmt::format("s{0},\"{1} \"\"{0}\"\"\",{0}.5,2,3{2}", row, note, end);

    const Table table = formats::parse_csv(text);
    REQUIRE(table.rows() == rows);
    std::size_t right = 0;
    for (std::size_t row = 0; row < rows; ++row)
        right += table.column("note").cells[row] == fmt::format("{} \"{}\"", note, row) &&
                 table.row(row)[0] == static_cast<double>(row) + 0.5;
    CHECK(right == rows);
    CHECK_FAILS(formats::parse_csv(text + end + "last,,1,x,3"), format, "row 9003 of the file");
}

}  // namespace albedo::test
