#include "lib/base/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <list>
#include <set>

#include "lib/base/error.h"
#include "lib/base/text.h"

namespace packer {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_with_errno(const Path& path, const char* action) {
    throw Error(path, std::string("cannot ") + action + ": " + std::strerror(errno));
}

class Descriptor {
public:
    Descriptor(const Path& path, int flags) : number(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (number >= 0) ::close(number);
    }

    const int number;
};

// A finished file beside its destination, removed again unless it is committed.
class PendingFile {
public:
    explicit PendingFile(const Path& path) : shown_(path) {
        std::error_code ignored;
        if (fs::is_directory(path, ignored)) throw Error(path, "cannot write: it is a folder");
        // Renaming would replace a link or a device such as /dev/null, not write to it.
        destination_ = fs::is_symlink(path, ignored) && fs::exists(path, ignored) ? fs::canonical(path, ignored) : path;
        if (destination_.empty()) destination_ = path;
        if (!fs::is_other(destination_, ignored)) {
            temporary_ = destination_.parent_path() / (".packer-" + std::to_string(::getpid()) + "-" +
                                                       std::to_string(fs::hash_value(destination_)) + ".tmp");
        }
    }
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile() {
        if (!temporary_.empty()) ::unlink(temporary_.c_str());
    }

    void write(ByteView bytes) {
        const Descriptor file(temporary_.empty() ? destination_ : temporary_, O_WRONLY | O_CREAT | O_TRUNC);
        if (file.number < 0) fail_with_errno(shown_, "write");
        while (!bytes.empty()) {
            const ssize_t written = ::write(file.number, bytes.data(), bytes.size());
            if (written < 0 && errno != EINTR) fail_with_errno(shown_, "write");
            if (written > 0) bytes = bytes.subspan(size_t(written));
        }
        if (!temporary_.empty() && ::fsync(file.number) != 0) fail_with_errno(shown_, "write");
    }

    void commit() {
        if (!temporary_.empty() && ::rename(temporary_.c_str(), destination_.c_str()) != 0) {
            fail_with_errno(shown_, "write");
        }
        temporary_.clear();
    }

private:
    Path shown_, destination_, temporary_;
};

}  // namespace

Bytes read_file(const Path& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) throw Error(path, "cannot read: it is a folder");
    const Descriptor file(path, O_RDONLY | O_NONBLOCK);
    if (file.number < 0) fail_with_errno(path, "read");
    if (!fs::is_regular_file(path, ignored)) throw Error(path, "cannot read: it is not a regular file");
    Bytes bytes(fs::file_size(path));
    for (size_t filled = 0; filled < bytes.size();) {
        const ssize_t count = ::read(file.number, bytes.data() + filled, bytes.size() - filled);
        if (count < 0 && errno != EINTR) fail_with_errno(path, "read");
        if (count == 0) bytes.resize(filled);
        if (count > 0) filled += size_t(count);
    }
    return bytes;
}

void write_files(const std::vector<OutputFile>& files, const std::vector<Path>& inputs) {
    std::set<Path> places;
    for (const OutputFile& file : files) {
        std::error_code ignored;
        const Path place = fs::weakly_canonical(fs::absolute(file.path), ignored);
        if (!place.empty() && !places.insert(place).second) throw Error(file.path, "two outputs have this path");
        for (const Path& input : inputs) {
            if (fs::equivalent(file.path, input, ignored)) throw Error(file.path, "the output would replace an input");
        }
    }
    std::list<PendingFile> pending;
    for (const OutputFile& file : files) pending.emplace_back(file.path).write(file.bytes);
    for (PendingFile& file : pending) file.commit();
}

void write_file(const Path& path, ByteView bytes) {
    PendingFile file(path);
    file.write(bytes);
    file.commit();
}

std::string extension_of(const Path& path) { return lower_case(path.extension().string()); }

}  // namespace packer
