#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "albedo/capture.hpp"
#include "albedo/model.hpp"

namespace albedo {

/// A fraction by count, with its 95% interval. NaN where it is not known.
struct Share {
    double value = 0;
    double low = 0;
    double high = 0;

    /// Such as "98.00% (96.10 to 98.99)". The limits are rounded outwards.
    std::string describe() const;
};

struct ClassShare {
    std::string name{};
    std::size_t count = 0;
    Share raw{};        ///< Of the seeds that were classified, those taken for this class.
    Share corrected{};  ///< Of the lot, those that are of it, allowing for the model's mistakes.
};

/// Of purity against a limit. However often one looks, `above` or `below` is wrong in at most 5% of lots.
enum class Decision {
    open,
    above,
    below,
    undecidable,  ///< The model's mistakes are not known well enough, so more seeds will not settle it.
};

std::string decision_name(Decision decision);

struct LotOptions {
    Model model{};          ///< Without one, the labels that the seeds have are counted, and not corrected.
    std::string target{};   ///< The class that the lot is declared to be.
    double limit = 0;       ///< The purity to decide against, as a fraction; 0 for none.
    bool resample = false;  ///< As in `PredictOptions`.
    std::string model_name{};
};

struct LotSummary {
    std::size_t seeds = 0;  ///< Those that were classified.
    std::size_t invalid =
        0;  ///< Those that could not be. The corrected intervals allow for their being anything.
    std::size_t repeated = 0;  ///< Left out, since their capture was empty or unchanged.
    std::size_t edge_objects = 0;
    std::size_t rejected_objects = 0;
    bool simulated = false;
    std::vector<ClassShare> classes{};  ///< The last is "unknown".

    std::string target{};
    double limit = 0;
    Decision decision = Decision::open;

    std::map<std::string, std::string>
        facts{};  ///< The instrument, the calibration, the model and the user's fields.
    std::vector<std::string> notes{};

    /// The target's. Throws without one.
    const ClassShare& purity() const;

    /// The decision, as a sentence.
    std::string verdict() const;
};

/// Gathers the seeds of a sample, and tells what they say of the lot.
class Lot {
public:
    explicit Lot(const LotOptions& options);

    /// With `classified`, the capture already has this model's labels, as from a stream that was given it.
    void add(const Capture& capture, bool classified = false);
    void add_table(const Table& seeds);

    /// A run, a table of seeds, a cube or a photo.
    void add_file(const std::string& path);

    /// Quick enough to ask after every capture.
    Decision decision() const;

    LotSummary summary() const;

    /// As .html, .csv or .json.
    void write_report(const std::string& path, bool overwrite = false) const;

private:
    struct Impl;
    std::shared_ptr<Impl> impl_;
};

/// What `Lot::write_report` writes as .json.
std::string lot_json(const LotSummary& summary);

}  // namespace albedo
