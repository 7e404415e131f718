#pragma once

#include <memory>
#include <string>

#include "albedo/calibration.hpp"
#include "albedo/qualification.hpp"

namespace albedo {

enum class Reference { white, dark, dots, tile, standard };

struct Prompt {
    Reference reference = Reference::white;
    std::string text{};
    bool needs_operator = true;  ///< False if the instrument presents the reference by itself.
};

/// A calibration or a qualification in progress. Nothing is stored until its last step has passed.
class Procedure {
public:
    bool done() const;

    /// What must be in place before the next `proceed`.
    Prompt prompt() const;

    /// Measures that reference. A failure names its cause and its remedy, and the same step can be repeated.
    void proceed();

    /// Each needs `done()`, and a procedure of its kind.
    CalibrationInfo result() const;
    Qualification qualification() const;

#ifndef SWIG
    class Impl;
    explicit Procedure(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}
#endif

private:
    std::shared_ptr<Impl> impl_;
};

}  // namespace albedo
