#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace albedo {

using Path = std::filesystem::path;

std::string read_file(const Path& path);

/// A UTF-8 file's text, without a byte-order mark.
std::string read_text(const Path& path);

/// A file that is read in pieces, from any thread. Copies share it.
class InputFile {
public:
    explicit InputFile(const Path& path);

    std::size_t size() const { return size_; }

    /// Throws if the file ends first.
    void read_at(std::size_t offset, std::span<char> bytes) const;

private:
    Path path_;
    std::shared_ptr<const int> descriptor_;
    std::size_t size_ = 0;
};

/// The machine's.
std::size_t memory_bytes();

/// Creates the folder and its parents, durably.
void make_folder(const Path& path);

/// Throws if `path` exists and may not be overwritten.
void check_free(const Path& path, bool overwrite);

/// A file that appears whole or not at all: written aside, synced, then renamed.
class AtomicFile {
public:
    AtomicFile(Path target, bool overwrite);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    /// Whether this is the name of a file that was written aside.
    static bool is_leftover(const Path& path) { return path.filename().string().starts_with(".albedo-"); }

    /// Where the content is until `commit`, for libraries that write by name.
    const Path& aside() const { return aside_; }

    void write(std::string_view bytes);
    void write_at(std::size_t offset, std::string_view bytes);
    void commit();

private:
    Path target_;
    Path aside_;
    bool overwrite_;
    int descriptor_ = -1;
};

void write_file(const Path& path, std::string_view bytes, bool overwrite);

/// Lets `fill` write a temporary file, which has no name and is gone with the last copy of the result.
InputFile scratch_file(const std::function<void(AtomicFile&)>& fill);

/// Gives a finished file a second name: a hard link, or a copy on another file system.
void share_file(const Path& from, const Path& to);

/// A file that one process at a time appends to. What `append` has returned from is on the disk.
class AppendFile {
public:
    explicit AppendFile(Path path);
    AppendFile(const AppendFile&) = delete;
    AppendFile& operator=(const AppendFile&) = delete;
    ~AppendFile();

    static bool is_held(const Path& path);

    void append(std::string_view bytes);
    void clear();

private:
    Path path_;
    int descriptor_;
};

}  // namespace albedo
