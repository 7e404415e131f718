// What the wrappers of all languages share.
#pragma once

#include <atomic>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "albedo/albedo.hpp"

namespace albedo::bindings {

/// Lets the caller's thread follow and end a job that runs on another. Native threads thus never call user
/// code.
class Monitor {
public:
    double share() const { return state_->share; }
    void cancel() { state_->cancelled = true; }

    Progress progress() const {
        return [state = state_](double share) {
            if (state->cancelled) throw Error(ErrorCode::cancelled, "the job was cancelled");
            state->share = share;
        };
    }

private:
    struct State {
        std::atomic<double> share = 0;
        std::atomic<bool> cancelled = false;
    };
    std::shared_ptr<State> state_ = std::make_shared<State>();
};

/// An exception as the languages take it.
struct Failure {
    static constexpr int no_memory = -1;
    static constexpr int defect = 0;

    explicit Failure(const std::exception_ptr& thrown) {
        try {
            std::rethrow_exception(thrown);
        } catch (const Error& error) {
            code = static_cast<int>(error.code());
            message = error.what();
        } catch (const std::bad_alloc&) {
            code = no_memory;
            message = "there is not enough memory";
        } catch (const std::exception& other) {
            message = other.what();
        }
    }

    int code = defect;  ///< An `ErrorCode`, or one of the two above.
    std::string message;
};

/// A path would end there, and so name another file.
inline void check_text(const std::string& text) {
    if (text.find('\0') != std::string::npos)
        throw Error(ErrorCode::usage, "text cannot hold a zero character");
}

inline std::mutex handles_mutex;

/// What a closed handle holds in place of its data.
template <class Handle>
const Handle& closed();

template <>
inline const Cube& closed() {
    static const auto* const cube =
        new Cube(CubeInfo{1, 1, Axis{AxisUnit::index, {1}}}, std::make_shared<float>());
    return *cube;
}

template <>
inline const Capture& closed() {
    static const auto* const capture = new Capture(Capture::holding(closed<Cube>()));
    return *capture;
}

/// A copy, which shares the data. Throws if the handle has been closed.
inline Cube held(const Cube& cube) {
    const std::lock_guard lock(handles_mutex);
    if (cube.memory() == closed<Cube>().memory()) throw Error(ErrorCode::usage, "the cube has been closed");
    return cube;
}

inline Capture held(const Capture& capture) {
    const std::lock_guard lock(handles_mutex);
    if (&capture.data() == &closed<Capture>().data())
        throw Error(ErrorCode::usage, "the capture has been closed");
    return capture;
}

template <class Handle>
void release(Handle& handle) {
    Handle data = closed<Handle>();
    const std::lock_guard lock(handles_mutex);
    std::swap(handle, data);
}

/// Computes the capture's cube in the memory of `target`.
inline void fill(const Capture& capture, const Cube& target) {
    const CubeInfo wanted = capture.cube_info();
    const CubeInfo& given = target.info();
    if (wanted.width != given.width || wanted.height != given.height || wanted.axis != given.axis ||
        wanted.quantity != given.quantity || wanted.mm_per_pixel != given.mm_per_pixel)
        throw Error(ErrorCode::mismatch,
                    "the cube differs from the capture's in size, bands or scale; take a new one");
    use_cube_memory([&](std::size_t) { return target.memory(); });
    const std::shared_ptr<void> end(nullptr, [](void*) { use_cube_memory({}); });
    capture.cube();
}

}  // namespace albedo::bindings
