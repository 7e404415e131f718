#include <cmath>
#include <random>

#include "core/statistics.hpp"
#include "formats/csv.hpp"
#include "support/support.hpp"

namespace albedo::test {
namespace {

using formats::parse_csv;
using namespace std::string_literals;

void check_same(const Table& a, const Table& b) {
    CHECK(formats::csv_text(a) == formats::csv_text(b));
    CHECK(a.axis == b.axis);
    for (const Column& column : b.columns) CHECK(a.column(column.name).cells == column.cells);
}

const std::string header = "ENVI\nsamples = 2\nlines = 1\nbands = 2\ndata type = 12\n";

}  // namespace

TEST_CASE("a table as people save it reads as the clean one") {
    const Sandbox sandbox;
    const Table clean{{{"id", {"007", "b"}}, {"mass", {"1.5", "2"}}},
                      {AxisUnit::nanometre, {500, 510.5, 520}},
                      Quantity::unstated,
                      {0.1, 0.2, 0.3, 1, 2, 3e-4}};
    const std::string text = GENERATE(
        as<std::string>(), "id,mass,500,510.5,520\n007,1.5,0.1,0.2,0.3\nb,2,1,2,3e-4",
        "\xEF\xBB\xBFid;mass;500;510,5;520\r\n007;1,5;0,1;0,2;0,3\r\n;;;;\r\nb;2;1;2;3E-04\r\n\r\n",
        "Lot 7,,,,,\n\"id\" , mass ,X500,X510.5,X520,\n 007 ,1.5,\"0.1\",0.2,0.3,\nb,2,1,2,0.0003,\n,,,,,\n",
        "520 nm\tid\t500 nm\tmass\t510.5 nm\r0.3\t007\t0.1\t1.5\t0.2\r3e-4\tb\t1\t2\t2\r");
    check_same(read_table(sandbox.write("table.csv", text)), clean);
}

TEST_CASE("headings give the unit and the quantity") {
    CHECK(parse_csv("reflectance_365nm_percent,reflectance_405nm_percent\n1,2").quantity ==
          Quantity::percent);
    CHECK(parse_csv("4000,5000,6000\n1,2,3").axis.unit == AxisUnit::wavenumber);
    CHECK(parse_csv("900 cm-1,1000 cm-1\n1,2").axis.unit == AxisUnit::wavenumber);
    CHECK(parse_csv("x1,x2,x3,2024\n1,2,3,4").columns.size() == 4);
    const Table headless = parse_csv("label,740,741,742,\na,1,2,3,4");
    CHECK(headless.axis.values.back() == 743);
    CHECK_THAT(headless.notes.at(0), Catch::Contains("no heading"));
}

TEST_CASE("a fault in a table is named with its row and column") {
    const Sandbox sandbox;
    CHECK_FAILS(parse_csv("id,500,510,520\na,1,2,3\nb,1,,3"), format,
                "data row 2, column 3 ('510'): the value is missing");
    CHECK_FAILS(parse_csv("id,500,510,520\na,1,n/a,3"), format, "'n/a' is not a number");
    CHECK_FAILS(parse_csv("id,500,510,520\na,1,2,3\nb,0,5,2,3"), format, "data row 2 has 5 cells");
    CHECK_FAILS(parse_csv("id,500,510,520\na,1,2"), format, "data row 1 has 3 cells");
    CHECK_FAILS(parse_csv("id;500;510;520\na;0,5;0,6;1.200"), format, "decimal commas");
    CHECK_FAILS(parse_csv("id,500,500,520\na,1,2,3"), format, "two columns are headed '500'");
    CHECK_FAILS(parse_csv("id,500,510,520\n\"a,1,2,3"), format, "quotation mark");
    CHECK_FAILS(parse_csv("a,.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9\nb,1,2,3,4,5,6,7,8,9"), format,
                "add a row of headings");
    CHECK_FAILS(parse_csv("id,500,,520,530\na,1,2,3,4"), format, "column 3 has no heading");
    CHECK_FAILS(parse_csv("id,500,510,520\na,1,2,3\nTotal,1,2,3"), format, "the last row is a total");
    CHECK_FAILS(read_certificate(sandbox.write("white.csv", "Plate 7,\nnm,R\n400,0.9\n500,n/a")), format,
                "data row 2, column 'R'");
    CHECK_FAILS(parse_csv(""), format, "row of headings");
    CHECK_FAILS(read_table(sandbox.write("latin.csv", "id,a\n\xD6l,1")), format, "not UTF-8");
    CHECK_FAILS(read_table(sandbox / "absent.csv"), file, "absent.csv");
}

TEST_CASE("any table survives CSV and HDF5, and its text stays text") {
    const Sandbox sandbox;
    const std::vector<std::string> texts{"=1+2",       "-3",         "'=x", "@a", "007", "1.50", "a,b;c\td",
                                         "say \"hi\"", "two\nlines", "Öl",  "",   "1,5", "1e3"};
    std::mt19937 random(1);
    for (int round = 0; round < 40; ++round) {
        Table table{{{"id"}, {"=name/%"}},
                    Axis{static_cast<AxisUnit>(random() % 3)},
                    static_cast<Quantity>(random() % 5)};
        for (std::size_t point = 0, count = 1 + random() % 9; point < count; ++point)
            table.axis.values.push_back(static_cast<double>(point * (1 + round % 2 * 900)));
        for (std::size_t row = 0, count = 1 + random() % 4; row < count; ++row) {
            for (Column& column : table.columns) column.cells.push_back(texts[random() % texts.size()]);
            for (std::size_t point = 0; point < table.axis.size(); ++point)
                table.spectra.push_back(random() % 9 == 0 ? not_a_number
                                                          : std::normal_distribution()(random));
        }
        for (const char* name : {"t.csv", "t.h5"}) {
            write_table(table, sandbox / name, true);
            INFO(formats::csv_text(table));
            check_same(read_table(sandbox / name), table);
        }
    }
    CHECK(formats::csv_text({{{"a", {"=1+2", "-3", "-x"}}}}) == "a\n'=1+2\n-3\n'-x\n");
}

TEST_CASE("a cube survives ENVI and HDF5") {
    const Sandbox sandbox;
    const Cube cube({701, 203, {AxisUnit::nanometre, {450.5, 900}}, Quantity::reflectance, 0.04});
    std::ranges::generate(cube.values(), [value = 0.0F]() mutable { return value += 0.37F; });
    const std::string name = GENERATE(as<std::string>(), "c.h5", "c.hdr", "c.raw");
    write_cube(cube, sandbox / name);
    const Cube back = read_cube(sandbox / name);
    CHECK(std::ranges::equal(back.values(), cube.values()));
    CHECK(back.info().axis == cube.info().axis);
    CHECK(back.info().quantity == Quantity::reflectance);
    CHECK(back.info().mm_per_pixel == 0.04);
    CHECK_FAILS(write_cube(cube, sandbox / name), exists, "--force");
}

TEST_CASE("ENVI headers are read leniently, and checked against their data") {
    const Sandbox sandbox;
    sandbox.write("a.RAW", "xx\0\1\0\2\0\3\0\4"s);
    const auto read = [&](const std::string& rest) {
        return read_cube(sandbox.write("a.hdr", header + rest));
    };
    const Cube cube = read(
        "; note = {\r\nInterleave=BIP\r\nByte Order = 1\nheader offset = 2\nwavelength units = Micrometers\n"
        "wavelength = {\n0.45\n,0.9\n}\ndata ignore value = 4\nreflectance scale factor = 10\n");
    CHECK(cube.spectrum(0, 0) == std::vector<double>{0.1F, 0.2F});
    CHECK(cube.invalid_count() == 1);
    CHECK(cube.info().axis == Axis{AxisUnit::nanometre, {450, 900}});

    CHECK_FAILS(read(""), format, "interleave");
    CHECK_FAILS(read("interleave = bil\nlines = 2000000000"), format, "cut short");
    CHECK_FAILS(read("interleave = bil\nwavelength = {1, 2, 3}"), format, "3 values for 2 bands");
    CHECK_FAILS(read("interleave = bil\ndata type = 6"), format, "data type 6");
    sandbox.write("a.img", "12345678");
    CHECK_FAILS(read("interleave = bil"), usage, "several data files");
}

}  // namespace albedo::test
