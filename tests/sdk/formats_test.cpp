#include <cmath>
#include <random>

#include <fmt/format.h>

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
        "520 nm\tid\t500 nm\tmass\t510.5 nm\r0.3\t007\t0.1\t1.5\t0.2\r3e-4\tb\t1\t2\t2\r",
        "Operator:,Lab 2\nid,mass,0.5 um,0.5105 um,0.52 um\n007,1.5,0.1,0.2,0.3\nid,mass,0.5 um,0.5105 "
        "um,0.52 um\nb,2,1,2,3e-4\n\x1A",
        "id;007;b\nmass;1,5;2\n520 nm;0,3;3e-4\n510,5 nm;0,2;2\n500 nm;0,1;1\n");
    check_same(read_table(sandbox.write("table.csv", text)), clean);
}

TEST_CASE("a table with a spectrum in each column reads as one with a spectrum in each row") {
    Table clean{{{"label", {"wheat", "rye", "wheat"}}}, {AxisUnit::nanometre, {}}};
    std::string body;
    for (int nm = 740; nm < 750; ++nm)
        body += fmt::format("{},{},{},{}\n", clean.axis.values.emplace_back(nm), nm, 2 * nm, 3 * nm);
    for (const int factor : {1, 2, 3})
        for (const double nm : clean.axis.values) clean.spectra.push_back(factor * nm);
    const std::string corner =
        GENERATE(as<std::string>(), "", "label", "Wavelength (nm)", "wavelength", "nm");
    check_same(parse_csv(corner + ",wheat,rye,wheat\n" + body), clean);
    CHECK(parse_csv(body).spectra == clean.spectra);
    CHECK(parse_csv("nm,1001,1002,1003\n" + body).spectra == clean.spectra);
    CHECK(parse_csv("id,a,b,c\nlabel,x,y,x\n" + body).spectra == clean.spectra);
    CHECK(parse_csv("seed_id,area,length,width\n" + body).axis.size() == 0);
    CHECK(parse_csv("id,500,510,520\n" + body).rows() == 10);

    const Table infrared = parse_csv("Wavenumber,%T\n900,1\n1000,2");
    CHECK(infrared.axis.unit == AxisUnit::wavenumber);
    CHECK(infrared.quantity == Quantity::percent_transmittance);
    CHECK(parse_csv("wavelength,a\nµm,-\n1.1,1\n1.2,2").axis == Axis{AxisUnit::nanometre, {1100, 1200}});
    CHECK_FAILS(parse_csv("nm,a,b\n500,1,2\n510,3,\n520,5,6"), format,
                "row 3 ('510'), column 3: the value is missing");
    CHECK_FAILS(parse_csv("nm,a\n500,1\n510,3\n510,5"), format, "two rows are headed '510'");
    CHECK_FAILS(parse_csv("wavelength;a\n1.000;0,1\n1.002;0,2"), format, "no thousands separators");
    CHECK_FAILS(parse_csv(",500,510,520\n" + body + "760,1,2,3"), format,
                "both the first row and the first column");
}

TEST_CASE("files are converted to the first's unit and quantity or refused, and never mixed") {
    const Sandbox sandbox;
    const auto file = [&](const std::string& name, const std::string& axis, const std::string& row) {
        return sandbox.write(name, "quantity," + axis + '\n' + row);
    };
    const std::string first = file("a.csv", "1000,1250,2000,2500", "absorbance,1,2,1,0");
    const Table both = read_tables({first, file("b.csv", "4000,5000,8000,10000.1", "percent,100,10,1,10")});
    CHECK_THAT(both.spectrum(1), Catch::Approx(both.spectrum(0)));
    CHECK(both.column("file").cells == std::vector<std::string>{"a.csv", "b.csv"});

    const std::string transmitted = file("c.csv", "1000,1250,2000,2500", "transmittance,1,1,1,1");
    CHECK_FAILS(read_tables({sandbox / "b.csv", transmitted}), mismatch,
                "transmittance values cannot be converted to percent");
    CHECK_FAILS(read_tables({first, file("d.csv", "1000,1250,2000,2500", "unstated,1,1,1,1")}), mismatch,
                "--quantity");
    const std::string shifted = file("e.csv", "1100,1500,2000,2600", "absorbance,11,15,20,26");
    CHECK_FAILS(read_tables({first, shifted}), mismatch, "--resample");
    CHECK_THAT(read_tables({first, shifted}, {.resample = true}).spectrum(1),
               Catch::Approx(std::vector<double>{12.5, 20, 25}));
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
                "row 4 ('500'), column 2");
    CHECK_FAILS(parse_csv("id\t500\t510\t520\na\t1,200\t980\t2,350"), format, "decimals or thousands");
    CHECK_FAILS(parse_csv("area;length\n28.395;610,29"), format, "thousands separators");
    CHECK_FAILS(parse_csv("id;998;999;1 000\na;1;2;3"), format, "column 4 is headed '1 000'");
    CHECK_FAILS(parse_csv(""), format, "row of headings");
    CHECK_FAILS(read_table(sandbox.write("latin.csv", "id,a\n\xD6l,1")), format, "not UTF-8");
    CHECK_FAILS(read_table(sandbox / "absent.csv"), file, "absent.csv");
}

TEST_CASE("a certificate may have more columns, but not several spectra to choose from") {
    const Sandbox sandbox;
    const std::string rows = "400,0.97,0.01\n500,0.98,0.01\n600,0.99,0.02\n";
    CHECK(read_certificate(sandbox.write("a.csv", "nm,Reflectance,uncertainty\n" + rows)).values ==
          std::vector{0.97, 0.98, 0.99});
    CHECK_FAILS(read_certificate(sandbox.write("b.csv", "label,400,500,600\nold,1,1,1\nnew,0.9,0.9,0.9\n")),
                format, "a column of wavelengths");
}

TEST_CASE("any table survives CSV, HDF5 and JCAMP-DX, and its text stays text") {
    const Sandbox sandbox;
    const std::vector<std::string> texts{"=1+2", "-3",       "'=x",        "@a",         "007",
                                         "1.50", "a,b;c\td", "say \"hi\"", "two\nlines", "Öl",
                                         "",     "1,5",      "1e3",        "<b>",        "$$ 5%"};
    std::mt19937 random(1);
    for (int round = 0; round < 40; ++round) {
        Table table{{{"id"}, {"=name/%"}},
                    Axis{static_cast<AxisUnit>(random() % 3)},
                    static_cast<Quantity>(random() % 9)};
        for (std::size_t point = 0, count = 1 + random() % 9; point < count; ++point)
            table.axis.values.push_back(static_cast<double>(point * (1 + round % 2 * 900)));
        for (std::size_t row = 0, count = 1 + random() % 4; row < count; ++row) {
            for (Column& column : table.columns) column.cells.push_back(texts[random() % texts.size()]);
            for (std::size_t point = 0; point < table.axis.size(); ++point)
                table.spectra.push_back(random() % 9 == 0 ? not_a_number
                                                          : std::normal_distribution()(random));
        }
        for (const char* name : {"t.csv", "t.h5", "t.jdx"}) {
            write_table(table, sandbox / name, true);
            INFO(formats::csv_text(table));
            check_same(read_table(sandbox / name), table);
        }
    }
    CHECK(formats::csv_text({{{"a", {"=1+2", "-3", "-x"}}}}) == "a\n'=1+2\n-3\n'-x\n");
}

TEST_CASE("a cube survives ENVI, TIFF and HDF5") {
    const Sandbox sandbox;
    const Cube cube({701, 203, {AxisUnit::nanometre, {450.5, 900}}, Quantity::reflectance, 0.04});
    std::ranges::generate(cube.values(), [value = 0.0F]() mutable { return value += 0.37F; });
    const std::string name = GENERATE(as<std::string>(), "c.h5", "c.hdr", "c.raw", "c.tif");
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

    const Cube bare =
        read("description = {\xD6l}\nsensor type =\nINTERLEAVE = bsq\nwavelength = {}\nheader offset = 2\n");
    CHECK(bare.spectrum(1, 0) == std::vector<double>{0x200, 0x400});

    CHECK_FAILS(read(""), format, "interleave");
    CHECK_FAILS(read("interleave = bil\nlines = 2000000000"), format, "cut short");
    CHECK_FAILS(read("interleave = bil\nwavelength = {1, 2, 3}"), format, "3 values for 2 bands");
    CHECK_FAILS(read("interleave = bil\ndata type = 6"), format, "data type 6");
    sandbox.write("a.img", "12345678");
    CHECK_FAILS(read("interleave = bil"), usage, "several data files");
}

}  // namespace albedo::test
