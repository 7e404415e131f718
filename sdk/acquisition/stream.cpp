#include "albedo/stream.hpp"

#include <algorithm>
#include <exception>
#include <thread>
#include <variant>

#include "albedo/run.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "sdk/acquisition/acquirer.hpp"
#include "sdk/acquisition/channel.hpp"
#include "sdk/acquisition/processor.hpp"

namespace albedo {
namespace {

using namespace std::chrono_literals;
using acquisition::Channel;
using Clock = std::chrono::steady_clock;
using Permits = Channel<std::monostate>;

/// Captures that may be under way or waiting for the reader: one tray for each stage, or about a segment of
/// kernels.
constexpr int trays_ahead = 3;
constexpr int kernels_ahead = 64;

Trigger resolve(Trigger wanted, const drivers::Description& device) {
    if (wanted == Trigger::line && !device.trigger_line) fail(ErrorCode::usage, "it has no trigger line");
    if (wanted != Trigger::automatic) return wanted;
    return device.sample_changer ? Trigger::free : Trigger::manual;
}

}  // namespace

Clock::duration duration_of(double seconds) {
    if (!(seconds >= 0)) fail(ErrorCode::usage, "a wait cannot last {} seconds", seconds);
    return std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(std::min(seconds, 1e8)));
}

/// Three stages, each on its thread. When one ends, those after it finish what they were given.
class Stream::Impl final : public acquisition::Closable {
public:
    Impl(std::shared_ptr<Connection> connection, const StreamOptions& options)
        : connection_(std::move(connection)),
          options_(options),
          mode_(resolve(options.trigger, connection_->description())),
          acquirer_(std::make_unique<acquisition::Acquirer>(connection_, options, mode_, reconnecting_)),
          cancellation_(acquirer_->cancellation()),
          is_head_(connection_->info().kind == InstrumentKind::head),
          processor_(*connection_, acquirer_->calibration(), options) {
        if (!options.run.empty()) {
            writer_ = std::make_unique<storage::RunWriter>(options, connection_->info(),
                                                           acquirer_->calibration()->axis());
            processor_.join(writer_->info());
            acquirer_->report_to(*writer_);
            resumed_from_ = writer_->info().captures;
            if (resumed_from_ > 0) processor_.follow(Run::open(options.run).table_of(resumed_from_));
        }
        for (int i = 0; i < (is_head_ ? trays_ahead : kernels_ahead); ++i) room_.push({});
        stages_.emplace_back([this] {
            guarded([this] { concerning(connection_->info().serial, [this] { acquire_all(); }); });
            acquirer_.reset();
            acquired_.close();
        });
        stages_.emplace_back([this] {
            guarded([this] { process_all(); });
            processed_.close();
        });
        stages_.emplace_back([this] {
            // Somebody is waiting for the preview, and compressing a tray would take the processors from it.
            if (options_.previews && is_head_) work_in_background();
            guarded([this] { save_all(); });
            // The end is announced only when the run and the instrument are free for the next stream.
            while (processed_.pop() || acquired_.pop()) continue;
            guarded([this] { end_run(); });
            writer_.reset();
            finished_.close();
        });
    }

    Impl(const Impl&) = delete;
    Impl& operator=(const Impl&) = delete;
    ~Impl() override { cancel(); }

    bool ready(double timeout_s) {
        const std::lock_guard lock(reader_mutex_);
        if (!front_) front_ = finished_.pop_until(Clock::now() + duration_of(timeout_s));
        return front_ || finished_.drained();
    }

    /// With `take`, the capture is handed over; without, it is only looked at.
    std::optional<Capture> front(double timeout_s, bool take) {
        const std::lock_guard lock(reader_mutex_);
        if (!ready(timeout_s))
            fail(ErrorCode::timeout, "{}: no capture came within {} s{}", connection_->info().serial,
                 timeout_s, mode_ == Trigger::manual ? "; each one needs a call to trigger()" : "");
        if (!front_) throw_failure();
        if (!take) return front_;
        room_.push({});
        return std::exchange(front_, std::nullopt);
    }

    Channel<Capture>& previews() {
        if (!options_.previews) fail(ErrorCode::usage, "the stream was opened without previews");
        return previews_;
    }

    void trigger() {
        if (mode_ != Trigger::manual) fail(ErrorCode::usage, "only a manual stream can be triggered");
        triggers_.push({});
    }

    void cancel() { cancellation_.request_stop(); }

    void close() override {
        cancel();
        std::call_once(joined_, [&] { stages_.clear(); });
        throw_failure();
    }

    Trigger mode() const { return mode_; }
    bool reconnecting() const { return reconnecting_; }
    std::size_t resumed_from() const { return resumed_from_; }
    const std::vector<std::string>& warnings() const { return processor_.warnings(); }

private:
    void guarded(const std::function<void()>& stage) {
        try {
            stage();
        } catch (const std::exception& thrown) {
            const auto* error = dynamic_cast<const Error*>(&thrown);
            const std::lock_guard lock(failure_mutex_);
            if (failure_text_.empty() && !(error && error->code() == ErrorCode::cancelled)) {
                failure_ = std::current_exception();
                failure_text_ = thrown.what();
            }
            cancel();
        }
    }

    void throw_failure() {
        const std::lock_guard lock(failure_mutex_);
        if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    }

    void acquire_all() {
        const std::stop_token cancel = cancellation_.get_token();
        for (std::size_t number = resumed_from_ + 1; options_.count == 0 || number <= options_.count;
             ++number) {
            if (!room_.pop(cancel) || (mode_ == Trigger::manual && !triggers_.pop(cancel))) return;
            acquired_.push(acquirer_->take(number));
        }
    }

    void end_run() {
        if (!writer_) return;
        const std::lock_guard lock(failure_mutex_);
        writer_->journal().record("end", resumed_from_ + saved_ + 1, failure_text_);
    }

    void process_all() {
        while (auto raw = acquired_.pop()) {
            Capture capture = concerning(fmt::format("capture {}", raw->info.number),
                                         [&] { return processor_(std::move(*raw)); });
            if (options_.previews) previews_.replace(capture);
            processed_.push(std::move(capture));
        }
    }

    /// Kernels share a segment: those that are waiting and, when nobody is kept waiting for it, a second's
    /// worth.
    void save_all() {
        while (auto first = processed_.pop()) {
            std::vector<Capture> batch{*std::exchange(first, std::nullopt)};
            const auto end = Clock::now() + (mode_ == Trigger::free ? 1s : 0s);
            while (writer_ && !is_head_ && batch.size() < kernels_ahead / 2) {
                const auto more = processed_.pop_until(end);
                if (!more) break;
                batch.push_back(*more);
            }
            if (writer_) writer_->save(batch);
            saved_ += batch.size();
            for (Capture& capture : batch) finished_.push(std::move(capture));
        }
    }

    std::shared_ptr<Connection> connection_;
    StreamOptions options_;
    Trigger mode_;
    std::atomic<bool> reconnecting_ = false;
    std::unique_ptr<acquisition::Acquirer> acquirer_;
    std::stop_source cancellation_;
    bool is_head_;
    acquisition::Processor processor_;
    std::unique_ptr<storage::RunWriter> writer_;
    std::size_t resumed_from_ = 0;
    std::size_t saved_ = 0;

    Permits room_;
    Permits triggers_;
    Channel<CaptureData> acquired_;
    Channel<Capture> processed_;
    Channel<Capture> finished_;
    Channel<Capture> previews_;

    std::recursive_mutex reader_mutex_;
    std::optional<Capture> front_;
    std::mutex failure_mutex_;
    std::exception_ptr failure_;  // Until the reader has met it.
    std::string failure_text_;
    std::once_flag joined_;
    std::vector<std::jthread> stages_;  // Last, so that they end first.
};

Stream begin_stream(std::shared_ptr<Connection> connection, const StreamOptions& options) {
    return Stream(acquisition::make_enrolled<Stream::Impl>(std::move(connection), options));
}

bool Stream::has_next(double timeout_s) {
    return impl_->front(timeout_s, false).has_value();
}

Capture Stream::next(double timeout_s) {
    const auto capture = impl_->front(timeout_s, true);
    if (!capture) fail(ErrorCode::usage, "the stream has ended");
    return *capture;
}

bool Stream::ready(double timeout_s) {
    return impl_->ready(timeout_s);
}

bool Stream::has_preview(double timeout_s) {
    return impl_->previews().await(Clock::now() + duration_of(timeout_s));
}

Capture Stream::preview() {
    const auto capture = impl_->previews().pop_until(Clock::now());
    if (!capture) fail(ErrorCode::usage, "the stream has no preview; wait for one with has_preview()");
    return *capture;
}

void Stream::trigger() {
    impl_->trigger();
}

void Stream::cancel() {
    impl_->cancel();
}

void Stream::close() {
    impl_->close();
}

Trigger Stream::trigger_mode() const {
    return impl_->mode();
}

bool Stream::reconnecting() const {
    return impl_->reconnecting();
}

std::size_t Stream::resumed_from() const {
    return impl_->resumed_from();
}

std::vector<std::string> Stream::warnings() const {
    return impl_->warnings();
}

}  // namespace albedo
