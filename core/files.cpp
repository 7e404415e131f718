#include "core/files.hpp"

#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace albedo {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot(std::string_view action, const Path& path, int reason = errno) {
    fail(ErrorCode::file, "cannot {} {}: {}", action, path.string(), std::generic_category().message(reason));
}

void write_all(int descriptor, std::string_view bytes, const Path& path) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) cannot("write", path);
        if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
}

/// A new name survives a power cut only once its folder is synced.
void sync_name(const Path& path) {
    const int folder = ::open(fs::absolute(path).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const int reason = folder < 0 || ::fsync(folder) != 0 ? errno : 0;
    if (folder >= 0) ::close(folder);
    // Some network file systems cannot sync a folder.
    if (reason != 0 && reason != EINVAL) cannot("sync the folder of", path, reason);
}

}  // namespace

InputFile::InputFile(const Path& path) : path_(path) {
    std::error_code error;
    size_ = fs::file_size(path, error);
    if (error) cannot("read", path, error.value());
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) cannot("read", path);
    descriptor_ = {new int(descriptor), [](const int* held) {
                       ::close(*held);
                       delete held;
                   }};
}

void InputFile::read_at(std::size_t offset, std::span<char> bytes) const {
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t count =
            ::pread(*descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
        if (count < 0 && errno != EINTR) cannot("read", path_);
        if (count == 0) fail(ErrorCode::file, "{} was cut short while it was read", path_.string());
        if (count > 0) done += static_cast<std::size_t>(count);
    }
}

std::size_t memory_bytes() {
    return static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
}

std::string read_file(const Path& path) {
    const InputFile file(path);
    std::string bytes(file.size(), '\0');
    file.read_at(0, bytes);
    return bytes;
}

std::string read_text(const Path& path) {
    const std::string text = read_file(path);
    if (!is_utf8(text))
        fail(ErrorCode::format, "{} is not UTF-8 text; save it again with the encoding UTF-8", path.string());
    return std::string(without_byte_order_mark(text));
}

void make_folder(const Path& path) {
    std::error_code error;
    if (path.empty() || fs::is_directory(path, error)) return;
    make_folder(path.parent_path());
    fs::create_directory(path, error);
    if (error) cannot("create the folder", path, error.value());
    sync_name(path);
}

void check_free(const Path& path, bool overwrite) {
    std::error_code ignored;
    if (!overwrite && fs::exists(path, ignored))
        fail(ErrorCode::exists, "{} exists; choose another name, or overwrite it with --force",
             path.string());
}

AtomicFile::AtomicFile(Path target, bool overwrite)
    : target_(std::move(target)),
      aside_(target_.parent_path() / fmt::format(".albedo-{:08x}.part", std::random_device()())),
      overwrite_(overwrite) {
    check_free(target_, overwrite_);
    descriptor_ = ::open(aside_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0) cannot("write", target_);
}

AtomicFile::~AtomicFile() {
    ::close(descriptor_);
    ::unlink(aside_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
    write_all(descriptor_, bytes, target_);
}

void AtomicFile::write_at(std::size_t offset, std::string_view bytes) {
    if (::lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) < 0) cannot("write", target_);
    write(bytes);
}

void AtomicFile::commit() {
    if (::fsync(descriptor_) != 0) cannot("write", target_);
    // A link fails if another process has taken the name meanwhile. Not every file system has links.
    if (overwrite_ || ::link(aside_.c_str(), target_.c_str()) != 0) {
        check_free(target_, overwrite_);
        if (std::rename(aside_.c_str(), target_.c_str()) != 0) cannot("write", target_);
    }
    ::unlink(aside_.c_str());
    sync_name(target_);
}

void write_file(const Path& path, std::string_view bytes, bool overwrite) {
    AtomicFile file(path, overwrite);
    file.write(bytes);
    file.commit();
}

InputFile scratch_file(const std::function<void(AtomicFile&)>& fill) {
    AtomicFile never_committed(fs::temp_directory_path() / "a temporary file", true);
    fill(never_committed);
    return InputFile(never_committed.aside());
}

void share_file(const Path& from, const Path& to) {
    if (::link(from.c_str(), to.c_str()) == 0) return sync_name(to);
    write_file(to, read_file(from), false);
}

AppendFile::AppendFile(Path path)
    : path_(std::move(path)),
      descriptor_(::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) cannot("write", path_);
    // Unlike that of flock, this lock can be seen without being taken.
    if (const flock whole{.l_type = F_WRLCK}; ::fcntl(descriptor_, F_OFD_SETLK, &whole) != 0) {
        const int reason = errno;
        ::close(descriptor_);
        if (reason != EAGAIN && reason != EACCES) cannot("lock", path_, reason);
        fail(ErrorCode::file, "{} is being written by another program; wait for it to finish",
             path_.string());
    }
}

AppendFile::~AppendFile() {
    ::close(descriptor_);
}

bool AppendFile::is_held(const Path& path) {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    flock whole{.l_type = F_RDLCK};
    const bool held = ::fcntl(descriptor, F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
    ::close(descriptor);
    return held;
}

void AppendFile::clear() {
    if (::ftruncate(descriptor_, 0) != 0) cannot("write", path_);
}

void AppendFile::append(std::string_view bytes) {
    write_all(descriptor_, bytes, path_);
    if (::fsync(descriptor_) != 0) cannot("write", path_);
}

}  // namespace albedo
