#include "albedo/instrument.hpp"

#include "core/fail.hpp"
#include "sdk/acquisition/light_setup.hpp"
#include "sdk/storage/calibration_store.hpp"

namespace albedo {
namespace {

Instrument open_as(InstrumentKind kind, const std::string& address, const OpenOptions& options) {
    Instrument instrument = Instrument::open(address, options);
    if (instrument.info().kind != kind)
        fail(ErrorCode::usage, "{} is not a {}", address,
             kind == InstrumentKind::head ? "head" : "spectrometer");
    return instrument;
}

Procedure stepped_through(Procedure procedure, const std::function<void(const Prompt&)>& ask) {
    while (!procedure.done()) {
        if (ask) ask(procedure.prompt());
        procedure.proceed();
    }
    return procedure;
}

}  // namespace

Instrument Instrument::open(const std::string& address, const OpenOptions& options) {
    return concerning(address, [&] {
        return Instrument(acquisition::make_enrolled<Connection>(Source(address, options)));
    });
}

Instrument Head::open(const std::string& address, const OpenOptions& options) {
    return open_as(InstrumentKind::head, address, options);
}

Instrument Spectrometer::open(const std::string& address, const OpenOptions& options) {
    return open_as(InstrumentKind::spectrometer, address, options);
}

InstrumentInfo Instrument::info() const {
    InstrumentInfo result = connection_->info();
    result.band_identity = connection_->band_identity();
    return result;
}

Procedure Instrument::begin_calibration(const CalibrationOptions& options) {
    return concerning(info().serial, [&] { return begin_procedure(connection_, options); });
}

CalibrationInfo Instrument::calibrate(const std::function<void(const Prompt&)>& ask,
                                      const CalibrationOptions& options) {
    return stepped_through(begin_calibration(options), ask).result();
}

Procedure Instrument::begin_qualification(const QualificationOptions& options) {
    return concerning(info().serial, [&] { return begin_procedure(connection_, options); });
}

Qualification Instrument::qualify(const std::function<void(const Prompt&)>& ask,
                                  const QualificationOptions& options) {
    return stepped_through(begin_qualification(options), ask).qualification();
}

LightSetup Instrument::tune_light(const std::string& name, bool overwrite) {
    const std::string serial = info().serial;
    return concerning(serial, [&] {
        check_free(storage::light_setup_path(serial, name), overwrite);
        LightSetup setup = acquisition::tune_light(*connection_, Connection::Lease(connection_));
        setup.name = name;
        storage::store_light_setup(serial, setup, overwrite);
        return setup;
    });
}

std::vector<LightSetup> Instrument::light_setups() const {
    return storage::light_setups(info().serial);
}

CalibrationInfo Instrument::calibration() {
    return concerning(info().serial, [&] { return Connection::Lease(connection_).summary().info; });
}

CalibrationStatus Instrument::calibration_status() {
    const std::string serial = info().serial;
    return concerning(serial, [&] {
        const double celsius = Connection::Lease(connection_).temperature_celsius();
        try {
            return storage::find_calibration(serial, connection_->settings()).status(celsius);
        } catch (const Error& error) {
            if (error.code() != ErrorCode::calibration) throw;
            return CalibrationStatus{CalibrationState::missing, error.what()};
        }
    });
}

Stream Instrument::stream(const StreamOptions& options) {
    return concerning(info().serial, [&] { return begin_stream(connection_, options); });
}

Table Instrument::truth(std::size_t capture) const {
    if (!connection_->simulation() || capture < 1)
        fail(ErrorCode::usage,
             "only a virtual instrument in this process knows the truth, for captures from 1 on");
    return connection_->simulation()->truth(static_cast<std::uint32_t>(capture - 1));
}

void Instrument::cancel() {
    connection_->cancel();
}

void Instrument::close() {
    connection_->close();
}

}  // namespace albedo
