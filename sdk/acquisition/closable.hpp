#pragma once

#include <memory>
#include <utility>

namespace albedo::acquisition {

/// What holds a device or runs threads.
class Closable {
public:
    virtual ~Closable() = default;
    virtual void close() = 0;
};

/// Makes it known to `close_all`, for as long as it lives.
void enrol(std::weak_ptr<Closable> opened);

template <class T, class... Arguments>
std::shared_ptr<T> make_enrolled(Arguments&&... arguments) {
    auto opened = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    enrol(opened);
    return opened;
}

}  // namespace albedo::acquisition
