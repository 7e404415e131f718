#include <iostream>
#include <random>

#include "sdk/lots/purity.hpp"
#include "support/support.hpp"

namespace albedo::test {
namespace {

using lots::Confusion;
using lots::Counts;
using Rates = std::vector<std::vector<double>>;

Counts sample(std::size_t total, const std::vector<double>& chances, std::mt19937& random) {
    Counts counts;
    double rest = 1;
    for (const double chance : chances) {
        total -=
            counts.emplace_back(std::binomial_distribution(total, chance < rest ? chance / rest : 1)(random));
        rest -= chance;
    }
    counts.back() += total;
    return counts;
}

/// Three classes, and a last row for seeds of none.
Rates some_rates(std::mt19937& random) {
    const double error = std::array{0.002, 0.02, 0.1}.at(random() % 3);
    Rates rates(4, std::vector<double>(4));
    for (std::size_t row = 0; row < 3; ++row) {
        rates[row][row] = 1;
        for (std::size_t column = 0; column < 4; ++column)
            if (column != row)
                rates[row][row] -= rates[row][column] = std::uniform_real_distribution(0.0, error)(random);
    }
    rates[3][3] = 1;
    return rates;
}

Confusion validated(const Rates& rates, std::size_t each, std::mt19937& random) {
    return {sample(each, rates[0], random), sample(each, rates[1], random), sample(each, rates[2], random)};
}

/// The chance of each label in a lot whose off-types are mixed at random.
std::vector<double> label_chances(const Rates& rates, double purity, std::mt19937& random) {
    const Counts mix = sample(5, {0.4, 0.4, 0.2}, random);
    std::vector<double> chances(4);
    for (std::size_t row = 0; row < 4; ++row)
        for (std::size_t column = 0; column < 4; ++column)
            chances[column] += rates[row][column] *
                               (row == 0 ? purity : (1 - purity) * static_cast<double>(mix[row - 1]) / 5);
    return chances;
}

}  // namespace

TEST_CASE("a raw share has Wilson's interval") {
    CHECK(lots::raw_share(392, 400).low == Approx(0.9610).margin(5e-5));
    CHECK(lots::raw_share(392, 400).high == Approx(0.9898).margin(5e-5));
    CHECK(lots::raw_share(400, 400).high == 1);
}

TEST_CASE("corrected shares undo the model's mistakes, and are less sure after less validation") {
    const Counts counts{7250, 2350, 400};
    const auto sure = lots::corrected_shares(counts, {{90'000, 8000, 2000}, {5000, 93'000, 2000}});
    const auto unsure = lots::corrected_shares(counts, {{90, 8, 2}, {5, 93, 2}});
    CHECK(0.9 * sure[0].value + 0.05 * sure[1].value == Approx(0.725));
    CHECK(sure[2].value == Approx(0.02 / 0.98));
    CHECK(sure[0].high - sure[0].low < 0.025);
    CHECK(unsure[0].value == Approx(sure[0].value));
    CHECK(unsure[0].high - unsure[0].low > 0.1);

    const auto blind = lots::corrected_shares(counts, {{50, 50, 0}, {50, 50, 0}});
    CHECK((blind[0].low == 0 && blind[0].high == 1));
}

TEST_CASE("in 1,000 simulated lots the 95% interval of purity holds the truth in at least 94%") {
    std::mt19937 random(1);
    std::size_t held = 0;
    for (const double purity : {1.0, 0.99, 0.97, 0.9, 0.6}) {
        std::size_t held_here = 0;
        std::size_t raw_held = 0;
        double width = 0;
        for (int lot = 0; lot < 200; ++lot) {
            const Rates rates = some_rates(random);
            const std::size_t seeds = std::array{400, 2500, 25'000}.at(random() % 3);
            const Counts counts = sample(seeds, label_chances(rates, purity, random), random);
            const Share share = lots::corrected_shares(
                counts, validated(rates, std::array{100, 400, 2000}.at(random() % 3), random))[0];
            const Share raw = lots::raw_share(counts[0], seeds);
            held_here += share.low <= purity && purity <= share.high ? 1 : 0;
            raw_held += raw.low <= purity && purity <= raw.high ? 1 : 0;
            width += (share.high - share.low) / 200;
        }
        std::cout << "purity " << purity << ": " << held_here << " of 200 held, raw " << raw_held
                  << ", mean width " << width << '\n';
        CHECK(held_here >= 184);
        CHECK(width < 0.1);
        held += held_here;
    }
    CHECK(held >= 940);
}

TEST_CASE("a decision that is looked at after every tray comes, and is seldom wrong") {
    std::mt19937 random(2);
    const Rates rates{
        {0.99, 0.004, 0.001, 0.005}, {0.02, 0.97, 0.005, 0.005}, {0, 0.01, 0.98, 0.01}, {0, 0, 0, 1}};
    const auto outcomes = [&](double purity, std::size_t validation) {
        std::map<Decision, int> found;
        for (int lot = 0; lot < 60; ++lot) {
            const Confusion confusion = validated(rates, validation, random);
            const std::vector<double> chances = label_chances(rates, purity, random);
            Counts counts(4);
            Decision decision = Decision::open;
            for (int tray = 0; tray < 2000 && decision == Decision::open; ++tray) {
                std::ranges::transform(counts, sample(600, chances, random), counts.begin(), std::plus());
                decision = lots::decide(counts, 0, confusion, 0, 0.97);
            }
            ++found[decision];
        }
        CHECK(found[Decision::open] == 0);
        return found;
    };
    CHECK(outcomes(0.995, 2000)[Decision::above] == 60);
    CHECK(outcomes(0.93, 2000)[Decision::below] == 60);
    CHECK(outcomes(0.9699, 1000)[Decision::above] <= 3);
    CHECK(outcomes(0.9701, 1000)[Decision::below] <= 3);
    CHECK(outcomes(0.975, 100)[Decision::undecidable] >= 50);
}

TEST_CASE("seeds that could not be classified cannot make a lot pass") {
    const Confusion confusion{{5000, 0, 0}, {0, 5000, 0}};
    CHECK(lots::decide({9000, 0, 0}, 0, confusion, 0, 0.98) == Decision::above);
    CHECK(lots::decide({9000, 0, 0}, 1000, confusion, 0, 0.98) == Decision::undecidable);
}

}  // namespace albedo::test
