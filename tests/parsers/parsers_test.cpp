#include <atomic>
#include <cstdlib>
#include <random>

#include "parsers/file_targets.hpp"
#include "support/support.hpp"

namespace {

std::atomic<std::size_t> largest_allocation = 0;

}  // namespace

// This is why these tests are a program of their own.
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    largest_allocation = std::max(largest_allocation.load(), size);
    return size < std::size_t{1} << 28 ? std::malloc(size + 1) : nullptr;
}

void* operator new(std::size_t size) {
    if (void* memory = operator new(size, std::nothrow)) return memory;
    throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

namespace albedo::test {
namespace {

std::string mutated(std::string input, std::mt19937& random) {
    const std::array<std::string, 10> odd{"\xFF\xFF\xFF\x7F",
                                          "\xFF\xFF\xFF\xFF",
                                          std::string(4, '\0'),
                                          "99999999999999",
                                          "-",
                                          "nan",
                                          "inf",
                                          "e308",
                                          "\n",
                                          "\x80"};
    for (std::size_t edits = 1 + random() % 3; edits > 0 && !input.empty(); --edits) {
        // Most of a long input is values, and its lengths and counts come first.
        const std::size_t at =
            random() % (random() % 2 == 0 ? input.size() : std::min<std::size_t>(input.size(), 600));
        const std::string& piece = odd.at(random() % odd.size());
        switch (random() % 6) {
            case 0: input[at] = static_cast<char>(input[at] ^ 1 << random() % 8); break;
            case 1: input[at] = static_cast<char>(random()); break;
            case 2: input.replace(at, piece.size(), piece); break;
            case 3: input.insert(at, piece); break;
            case 4: input.erase(at, 1 + random() % 16); break;
            default: input.insert(at, input.substr(random() % input.size(), 1 + random() % 32));
        }
    }
    return input;
}

}  // namespace

TEST_CASE("a damaged conversation or file is used or refused, and never decides an allocation") {
    for (const ParserTarget& target : parser_targets()) {
        CAPTURE(target.name);
        CHECK_NOTHROW(target.run(target.healthy));
        largest_allocation = 0;
        int refused = 0;
        for (unsigned seed = 0; seed < 1500; ++seed) {
            CAPTURE(seed);
            std::mt19937 random(seed);
            try {
                target.run(mutated(target.healthy, random));
            } catch (const Error&) {
                ++refused;
            }
        }
        CHECK(refused > 100);
        CHECK(largest_allocation < 1 << 20);
    }
}

}  // namespace albedo::test
