#include <atomic>
#include <cmath>
#include <thread>

#include "core/address.hpp"
#include "core/buffer_pool.hpp"
#include "core/parallel.hpp"
#include "core/resampling.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "support/support.hpp"

namespace albedo::test {

TEST_CASE("cubic resampling reproduces a cubic on an uneven, descending axis") {
    const auto cubic = [](double x) { return 2 - x + 0.01 * x * x - 1e-5 * x * x * x; };
    const Axis from{AxisUnit::nanometre, {900, 820, 700, 690, 540, 400}};
    const Axis to{AxisUnit::nanometre, {400, 410, 695, 899}};
    std::vector<double> values(from.size());
    std::ranges::transform(from.values, values.begin(), cubic);
    const std::vector<double> result = Resampler(from, to)(values);
    for (std::size_t i = 0; i < to.size(); ++i)
        CHECK(result[i] == Approx(cubic(to.values[i])).epsilon(1e-12));
    CHECK_FAILS(Resampler(from, {AxisUnit::nanometre, {399}}), mismatch, "never extrapolated");
}

TEST_CASE("a point that both axes have is copied, in any unit, even beside an invalid one") {
    const Resampler resample({AxisUnit::wavenumber, {4000, 5000, 8000, 10000}},
                             {AxisUnit::nanometre, {2000, 1000}});
    CHECK(resample.exact());
    CHECK(resample(std::vector<double>{not_a_number, 2, not_a_number, 4}) == std::vector<double>{2, 4});
}

TEST_CASE("quantities convert exactly, and never from counts") {
    CHECK(convert_values({10, 100}, Quantity::percent, Quantity::absorbance) == std::vector<double>{1, 0});
    CHECK(convert_values({2}, Quantity::absorbance, Quantity::reflectance)[0] == Approx(0.01));
    CHECK(std::isnan(convert_values({-0.01}, Quantity::reflectance, Quantity::absorbance)[0]));
    CHECK_FAILS(convert_values({1}, Quantity::counts, Quantity::reflectance), mismatch, "counts");
}

TEST_CASE("tables join by column name, and only if their spectra agree") {
    Table table{{{"id", {"007"}}}, {AxisUnit::nanometre, {500}}, Quantity::percent, {1}};
    table.append({{{"lot", {"A"}}, {"ID", {"008"}}}, table.axis, Quantity::percent, {2}});
    CHECK(table.column("id").cells == std::vector<std::string>{"007", "008"});
    CHECK(table.column("lot").cells == std::vector<std::string>{"", "A"});
    CHECK_FAILS(table.append(table.as(Quantity::reflectance)), mismatch, "reflectance");
    CHECK_FAILS(table.append({{}, {AxisUnit::nanometre, {501}}, Quantity::percent, {3}}), mismatch, "501");
    CHECK_FAILS(table.numbers("lot"), format, "row 1");
}

TEST_CASE("only a whole number is a number") {
    CHECK(parse_number("+1.5e3") == 1500);
    for (const char* text : {"", "1,5", "1.5x", "0x10", "-", "1 2"}) CHECK_FALSE(parse_number(text));
}

TEST_CASE("quantiles interpolate, and leave out invalid values") {
    CHECK(quantile({4, not_a_number, 1, 2, 3}, 0.5) == 2.5);
    CHECK(std::isnan(median({not_a_number})));
    CHECK(robust_deviation({-1, 0, 1, 1000, -1000}) == Approx(1.4826));
}

TEST_CASE("a misspelt option of an address is refused") {
    Address address("virtual:head?sise=256&seed=3");
    CHECK(address.take_integer("seed", 1, 0, 9) == 3);
    CHECK_FAILS(address.check_all_taken(), usage, "sise");
    CHECK_FAILS(Address("virtual:head?seed=x").take_integer("seed", 1, 0, 9), usage, "seed");
}

TEST_CASE("nested parallel loops run each job once, and pass on a failure") {
    std::vector<std::atomic<int>> calls(400);
    parallel_for(20, [&](std::size_t i) { parallel_for(20, [&](std::size_t j) { ++calls[20 * i + j]; }); });
    CHECK(std::count(calls.begin(), calls.end(), 1) == 400);
    const auto throwing = [](std::size_t i) {
        if (i >= 7) throw Error(ErrorCode::device, std::to_string(i));
    };
    CHECK(failure(ErrorCode::device, [&] { parallel_for(50, throwing); }) == "7");
}

TEST_CASE("a thread that waits for a loop helps with the loops within it") {
    if (std::thread::hardware_concurrency() < 2) return;
    const auto caller = std::this_thread::get_id();
    const auto await = [](const std::atomic<bool>& flag) {
        for (int wait = 0; wait < 10'000 && !flag; ++wait)
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
    };
    std::atomic<bool> nested = false;
    std::atomic<bool> helped = false;
    parallel_for(2, [&](std::size_t /*outer*/) {
        if (std::this_thread::get_id() == caller) return await(nested);
        if (nested.exchange(true)) return;
        parallel_for(std::thread::hardware_concurrency(), [&](std::size_t /*inner*/) {
            if (std::this_thread::get_id() == caller) helped = true;
            await(helped);
        });
    });
    CHECK(helped);
}

TEST_CASE("a pool reuses a buffer only after its release") {
    const BufferPool pool(1);
    auto first = pool.take<float>(1000);
    const float* address = first.get();
    const auto second = pool.take<float>(1000);
    CHECK(second.get() != address);
    first.reset();
    CHECK(pool.take<float>(1000).get() == address);
}

TEST_CASE("a file appears whole or not at all, and is not overwritten unasked") {
    const Sandbox sandbox;
    const std::string path = sandbox.write("file", "old");
    CHECK_FAILS(write_file(path, "new", false), exists, "--force");
    AtomicFile(path, true).write("never committed");
    CHECK(read_file(path) == "old");

    AtomicFile late(sandbox / "race", false);
    sandbox.write("race", "first");
    CHECK_FAILS(late.commit(), exists, "race");
    CHECK(read_file(sandbox / "race") == "first");
}

}  // namespace albedo::test
