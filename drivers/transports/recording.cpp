#include "drivers/transports/recording.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <fstream>
#include <map>
#include <mutex>
#include <thread>

#include "core/fail.hpp"
#include "drivers/transports/bytes.hpp"
#include "wire/codec.hpp"

namespace albedo::drivers {
namespace {

constexpr std::string_view signature = "Albedo traffic 1\n";

/// A read of no bytes is a silence, and a failure's number is its error code.
enum class Kind : std::uint8_t { connected = 'C', learned = 'L', read = 'R', written = 'W', failed = 'F' };

/// Stream 0 is the tap's own: it has what `connect` and `learn` gave.
struct Heading {
    Kind kind{};
    std::uint32_t stream = 0;
    std::int32_t number = 0;
    std::uint32_t size = 0;
    void fields(auto& visit) { visit(kind, stream, number, size); }
};

class Recorder final : public Tap {
public:
    explicit Recorder(const Path& path) : path_(path) {
        write_file(path, signature, false);
        file_.open(path, std::ios::binary | std::ios::app);
    }

    std::unique_ptr<ByteStream> connect(const Connect& real) override {
        auto stream = std::make_unique<Stream>(*this, ++streams_, noting_failure(0, real));
        note({Kind::connected, 0, streams_});
        return stream;
    }

    int learn(const std::function<int()>& real) override {
        const int fact = noting_failure(0, real);
        note({Kind::learned, 0, fact});
        return fact;
    }

private:
    class Stream final : public ByteStream {
    public:
        Stream(Recorder& recorder, std::uint32_t number, std::unique_ptr<ByteStream> real)
            : recorder_(recorder), number_(number), real_(std::move(real)) {}

        std::size_t read_some(std::span<std::uint8_t> bytes, Duration wait) override {
            const auto count =
                recorder_.noting_failure(number_, [&] { return real_->read_some(bytes, wait); });
            recorder_.note({Kind::read, number_}, as_text(bytes.first(count)));
            return count;
        }

        std::size_t write_some(std::span<const std::uint8_t> bytes, Duration wait) override {
            const auto count =
                recorder_.noting_failure(number_, [&] { return real_->write_some(bytes, wait); });
            if (count > 0) recorder_.note({Kind::written, number_}, as_text(bytes.first(count)));
            return count;
        }

        void remind(std::span<const std::uint8_t> bytes, const Deadline& deadline) override {
            recorder_.noting_failure(number_, [&] { real_->remind(bytes, deadline); });
        }

    private:
        Recorder& recorder_;
        std::uint32_t number_;
        std::unique_ptr<ByteStream> real_;
    };

    template <class Job>
    std::invoke_result_t<Job> noting_failure(std::uint32_t stream, const Job& job) {
        try {
            return job();
        } catch (const Error& error) {
            if (error.code() != ErrorCode::cancelled)
                note({Kind::failed, stream, static_cast<int>(error.code())}, error.what());
            throw;
        }
    }

    /// Fails only once, so that the LEDs can still be switched off afterwards.
    void note(Heading heading, std::string_view body = {}) {
        heading.size = static_cast<std::uint32_t>(body.size());
        std::array<std::uint8_t, sizeof heading> start{};
        const std::lock_guard lock(mutex_);
        if (broken_) return;
        file_ << as_text(std::span(start).first(wire::Writer(start)(heading).size())) << body << std::flush;
        broken_ = !file_;
        if (broken_) fail(ErrorCode::file, "cannot write {}; check the room on its disk", path_.string());
    }

    Path path_;
    std::mutex mutex_;
    std::ofstream file_;
    bool broken_ = false;
    std::int32_t streams_ = 0;
};

struct Event {
    Kind kind;
    int number;
    std::string_view bytes;
};

using Events = std::deque<Event>;

/// Throws a failure that was recorded there.
Event& next(Events& events) {
    if (events.empty()) fail(ErrorCode::mismatch, "the recording ends here");
    const Event event = events.front();
    if (event.kind != Kind::failed) return events.front();
    events.pop_front();
    const bool known = event.number >= 1 && event.number <= static_cast<int>(ErrorCode::training);
    fail(known ? static_cast<ErrorCode>(event.number) : ErrorCode::device, "{}", event.bytes);
}

[[noreturn]] void diverged() {
    fail(ErrorCode::mismatch,
         "the driver asks for something else than in the recording; give the same address and options, and "
         "replay the calibration first");
}

class ReplayedStream final : public ByteStream {
public:
    explicit ReplayedStream(Events events) : events_(std::move(events)) {}

    std::size_t read_some(std::span<std::uint8_t> bytes, Duration wait) override {
        Event& event = next(events_);
        std::size_t count = 0;
        if (event.kind == Kind::read) {
            count = event.bytes.copy(reinterpret_cast<char*>(bytes.data()), bytes.size());
            event.bytes.remove_prefix(count);
            if (event.bytes.empty()) events_.pop_front();
        }
        if (count == 0) std::this_thread::sleep_for(wait);
        return count;
    }

    /// A wait may end a moment sooner than it did, so what was read meanwhile stays to be read.
    std::size_t write_some(std::span<const std::uint8_t> bytes, Duration /*wait*/) override {
        while (next(events_).bytes.empty()) events_.pop_front();
        const auto sent = std::ranges::find(events_, Kind::written, &Event::kind);
        if (sent == events_.end() || sent->bytes.empty() || !as_text(bytes).starts_with(sent->bytes))
            diverged();
        const std::size_t count = sent->bytes.size();
        events_.erase(sent);
        return count;
    }

    void remind(std::span<const std::uint8_t> /*bytes*/, const Deadline& /*deadline*/) override {}

private:
    Events events_;
};

class Replayer final : public Tap {
public:
    /// The last event may be torn.
    explicit Replayer(const Path& path) : file_(read_file(path)) {
        if (!file_.starts_with(signature))
            fail(ErrorCode::format, "{} is no recording that this release can read", path.string());
        wire::Bytes rest = as_bytes(file_).subspan(signature.size());
        while (true) {
            wire::Reader read(rest);
            Heading heading;
            if (!read(heading) || heading.size > read.rest().size()) break;
            streams_[heading.stream].push_back(
                {heading.kind, heading.number, as_text(read.rest().first(heading.size))});
            rest = read.rest().subspan(heading.size);
        }
    }

    std::unique_ptr<ByteStream> connect(const Connect& /*real*/) override {
        return std::make_unique<ReplayedStream>(std::exchange(streams_[take(Kind::connected)], {}));
    }

    int learn(const std::function<int()>& /*real*/) override { return take(Kind::learned); }

private:
    int take(Kind kind) {
        const Event event = next(streams_[0]);
        if (event.kind != kind) diverged();
        streams_[0].pop_front();
        return event.number;
    }

    std::string file_;
    std::map<std::uint32_t, Events> streams_;
};

}  // namespace

std::unique_ptr<Tap> record_to(const Path& path) {
    return std::make_unique<Recorder>(path);
}

std::unique_ptr<Tap> replay_from(const Path& path) {
    return std::make_unique<Replayer>(path);
}

}  // namespace albedo::drivers
