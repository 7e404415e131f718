#include "albedo/instrument.hpp"

#include "core/fail.hpp"
#include "drivers/open/open_device.hpp"
#include "drivers/open/server.hpp"
#include "drivers/transports/sockets.hpp"
#include "sdk/acquisition/connection.hpp"

namespace albedo {
namespace {

std::shared_ptr<Connection> connect(const std::string& text) {
    Address address(text);
    const auto simulation = address.scheme() == "virtual" ? make_simulation(address) : nullptr;
    if (!simulation && address.scheme() != "tcp")
        fail(ErrorCode::usage,
             "no driver takes this address; use virtual:head, virtual:ftnir or tcp://HOST:PORT");
    address.check_all_taken();
    const Deadline deadline = acquisition::Rig::reply_deadline();
    auto stream = simulation ? drivers::connect_in_process(simulation)
                             : drivers::connect_tcp(address.target(), 0, deadline);
    return std::make_shared<Connection>(drivers::open_protocol_device(std::move(stream), deadline),
                                        simulation);
}

Instrument open_as(InstrumentKind kind, const std::string& address) {
    Instrument instrument = Instrument::open(address);
    if (instrument.info().kind != kind)
        fail(ErrorCode::usage, "{} is not a {}", address,
             kind == InstrumentKind::head ? "head" : "spectrometer");
    return instrument;
}

}  // namespace

Instrument Instrument::open(const std::string& address) {
    return Instrument(concerning(address, [&] { return connect(address); }));
}

Instrument Head::open(const std::string& address) {
    return open_as(InstrumentKind::head, address);
}

Instrument Spectrometer::open(const std::string& address) {
    return open_as(InstrumentKind::spectrometer, address);
}

InstrumentInfo Instrument::info() const {
    return connection_->info();
}

Procedure Instrument::begin_calibration(const CalibrationOptions& options) {
    return concerning(info().serial, [&] { return begin_procedure(connection_, options); });
}

CalibrationInfo Instrument::calibrate(const std::function<void(const Prompt&)>& ask,
                                      const CalibrationOptions& options) {
    Procedure procedure = begin_calibration(options);
    while (!procedure.done()) {
        if (ask) ask(procedure.prompt());
        procedure.proceed();
    }
    return procedure.result();
}

CalibrationInfo Instrument::calibration() {
    return concerning(info().serial, [&] { return Connection::Lease(connection_).calibration()->info; });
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
