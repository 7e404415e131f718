#include <algorithm>
#include <array>
#include <atomic>
#include <optional>
#include <utility>

#include "core/fail.hpp"
#include "sdk/acquisition/connection.hpp"
#include "sdk/measurement/certificates.hpp"
#include "sdk/measurement/stamps.hpp"

namespace albedo {
namespace acquisition {
namespace {

drivers::Target target_of(Reference reference) {
    return std::array{drivers::Target::white, drivers::Target::dark, drivers::Target::dots}.at(
        static_cast<std::size_t>(reference));
}

}  // namespace

Prompt prompt_for(Reference reference, bool automatic, const std::string& instruction) {
    const char* name = std::array{"white", "dark", "dotted"}.at(static_cast<std::size_t>(reference));
    return {reference,
            automatic ? fmt::format("The instrument takes its own {} reference.", name) : instruction,
            !automatic};
}

bool has_own(const drivers::Description& description, Reference reference) {
    return reference != Reference::tile &&
           std::ranges::count(description.own_targets, target_of(reference)) > 0;
}

void present(Rig& rig, Reference reference, const std::stop_token& cancel) {
    const bool own = has_own(rig.device().description(), reference);
    rig.device().present(own ? target_of(reference) : drivers::Target::sample, 0,
                         Rig::reply_deadline(cancel));
}

}  // namespace acquisition

struct Procedure::Impl {
    std::shared_ptr<Connection> connection;
    CalibrationOptions options;
    std::unique_ptr<acquisition::Referencing> referencing;
    std::vector<Prompt> prompts;
    std::atomic<std::size_t> step = 0;

    /// When the white was taken, which is what ages.
    double time = 0;
    double temperature_celsius = 0;

    /// Kept while it cannot be stored, so that the last step can be repeated.
    std::optional<Calibration> finished;
    CalibrationInfo result;

    void proceed(const Connection::Lease& lease) {
        if (step == 0) {
            time = seconds_since_1970();
            temperature_celsius = lease.temperature_celsius();
        }
        if (!finished) measure(lease);
        if (step + 1 == prompts.size()) {
            if (!options.tiles.empty()) connection->set_commissioned(true);
            result = lease.adopt(finish());
        }
        ++step;
    }

    void measure(const Connection::Lease& lease) const {
        const Reference reference = prompts.at(step).reference;
        try {
            referencing->measure(reference, lease.rig(), lease.cancellation().get_token());
        } catch (const Error& error) {
            // The bands are now in doubt, whatever an earlier check found.
            if (reference == Reference::tile && error.code() == ErrorCode::mismatch)
                connection->set_commissioned(false);
            throw;
        }
    }

    Calibration& finish() {
        if (finished) return *finished;
        CalibrationInfo& info = finished.emplace(referencing->finish()).info;
        info.id = new_uuid();
        info.time = time;
        info.expires = time + (options.valid_hours > 0 ? options.valid_hours * 3600 : info.expires);
        info.temperature_celsius = temperature_celsius;
        info.reference_basis = reference_basis(options.certificates);
        return *finished;
    }
};

Procedure begin_procedure(std::shared_ptr<Connection> connection, const CalibrationOptions& options) {
    if (!(options.valid_hours >= 0 && options.valid_hours <= 1e5))
        fail(ErrorCode::usage, "a calibration cannot be valid for {} hours", options.valid_hours);
    const auto impl = std::make_shared<Procedure::Impl>();
    impl->referencing = connection->technique().begin(options);
    impl->prompts = impl->referencing->prompts();
    impl->connection = std::move(connection);
    impl->options = options;
    return Procedure(impl);
}

bool Procedure::done() const {
    return impl_->step == impl_->prompts.size();
}

Prompt Procedure::prompt() const {
    if (done()) fail(ErrorCode::usage, "the calibration has no more steps");
    return impl_->prompts.at(impl_->step);
}

void Procedure::proceed() {
    concerning(impl_->connection->info().serial, [&] {
        const Connection::Lease lease(impl_->connection);
        if (done()) fail(ErrorCode::usage, "the calibration has no more steps");
        impl_->proceed(lease);
    });
}

CalibrationInfo Procedure::result() const {
    if (!done()) fail(ErrorCode::usage, "the calibration has steps left");
    return impl_->result;
}

}  // namespace albedo
