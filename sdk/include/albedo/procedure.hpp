#pragma once

#include <memory>
#include <string>
#include <vector>

#include "albedo/calibration.hpp"
#include "albedo/qualification.hpp"
#include "albedo/view.hpp"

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

    /// Those of all steps, in order.
    std::vector<Prompt> prompts() const;

    /// Takes one frame or scan of what is in view, to help the operator place and focus it. A head strobes
    /// that band, counted from 0, as for the white plate; with -1, its middle one.
    LiveView look(int band = -1);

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
