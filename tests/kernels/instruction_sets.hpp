// The tests in this folder also build for ARM, so they use nothing but the kernels themselves.
#pragma once

#include <catch2/catch.hpp>
#include <hwy/targets.h>

namespace albedo::test {

template <class Job>
void on_every_instruction_set(Job job) {
#ifdef HWY_COMPILE_ONLY_STATIC
    static_assert(HWY_STATIC_TARGET == HWY_NEON);
    job();
#else
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        INFO(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        job();
    }
    hwy::SetSupportedTargetsForTest(0);
#endif
}

}  // namespace albedo::test
