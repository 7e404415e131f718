#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace albedo {

using Path = std::filesystem::path;

std::string read_file(const Path& path);

/// A UTF-8 file's text, without a byte-order mark.
std::string read_text(const Path& path);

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
    void commit();

private:
    Path target_;
    Path aside_;
    bool overwrite_;
    int descriptor_ = -1;
};

void write_file(const Path& path, std::string_view bytes, bool overwrite);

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
