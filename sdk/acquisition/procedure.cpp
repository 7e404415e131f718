#include "sdk/acquisition/procedure.hpp"

#include "core/fail.hpp"
#include "sdk/acquisition/calibrator.hpp"
#include "sdk/acquisition/live_view.hpp"

namespace albedo {
namespace {

class CalibrationSteps final : public Procedure::Impl {
public:
    CalibrationSteps(std::shared_ptr<Connection> on, const CalibrationOptions& options)
        : Impl(std::move(on)), calibrator_(*connection, options) {
        prompts = calibrator_.prompts();
    }

    void perform(const Connection::Lease& lease) override {
        const bool on_tile = prompts.at(step).reference == Reference::tile;
        try {
            calibrator_.measure(step, lease);
        } catch (const Error& error) {
            // The bands are now in doubt, whatever an earlier check found.
            if (on_tile && error.code() == ErrorCode::mismatch) connection->set_commissioned(false);
            throw;
        }
        if (step + 1 < prompts.size()) return;
        if (on_tile) connection->set_commissioned(true);
        calibration = lease.adopt(calibrator_.result())->info;
    }

private:
    acquisition::Calibrator calibrator_;
};

}  // namespace

Procedure begin_procedure(std::shared_ptr<Connection> connection, const CalibrationOptions& options) {
    return Procedure(std::make_shared<CalibrationSteps>(std::move(connection), options));
}

bool Procedure::done() const {
    return impl_->step == impl_->prompts.size();
}

Prompt Procedure::prompt() const {
    if (done()) fail(ErrorCode::usage, "the procedure has no more steps");
    return impl_->prompts.at(impl_->step);
}

std::vector<Prompt> Procedure::prompts() const {
    return impl_->prompts;
}

LiveView Procedure::look(int band) {
    return concerning(impl_->connection->info().serial, [&] {
        const Connection::Lease lease(impl_->connection);
        const std::stop_token cancel = lease.cancellation().get_token();
        // One of the instrument's own references may still stand before the operator's.
        if (const Prompt next = prompt(); next.needs_operator)
            acquisition::present(lease.rig(), next.reference, cancel);
        return acquisition::live_view(lease.rig(), band, cancel);
    });
}

void Procedure::proceed() {
    concerning(impl_->connection->info().serial, [&] {
        const Connection::Lease lease(impl_->connection);
        if (done()) fail(ErrorCode::usage, "the procedure has no more steps");
        impl_->perform(lease);
        ++impl_->step;
    });
}

CalibrationInfo Procedure::result() const {
    if (!done() || !impl_->calibration)
        fail(ErrorCode::usage, "the procedure has steps left, or is no calibration");
    return *impl_->calibration;
}

Qualification Procedure::qualification() const {
    if (!done() || !impl_->qualification)
        fail(ErrorCode::usage, "the procedure has steps left, or is no qualification");
    return *impl_->qualification;
}

}  // namespace albedo
