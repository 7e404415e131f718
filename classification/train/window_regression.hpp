#pragma once

#include "train/graph.hpp"

namespace albedo::train {

/// Piecewise direct standardisation: each point of `own` from a window of `other`. Both must be centred.
class WindowRegression {
public:
    WindowRegression(const Matrix& own, const Matrix& other);

    /// `pull` is a ridge towards leaving the spectrum as it is, as a share of a window's variance.
    Graph fit(double pull) const;

private:
    Index window_;

    // Windows overlap, so each product of two nearby points is summed once. A row is a step between them.
    Matrix alike_;
    Matrix wanted_;
};

}  // namespace albedo::train
