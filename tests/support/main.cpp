#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>

// Catch returns the number of failures, which could be the status that means "skipped".
int main(int count, char** words) try {
    return Catch::Session().run(count, words) == 0 ? 0 : 1;
} catch (...) {
    return 1;
}
