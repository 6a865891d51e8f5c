#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <tuple>

#include "lib/base/system.h"

namespace packer {
namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_and_sync(int file, ByteView bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(file, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return last_error();
        if (written > 0) bytes = bytes.subspan(size_t(written));
    }
    return ::fsync(file) == 0 ? std::error_code() : last_error();
}

// Neither is an error where it fails: only root may give a file away, and some disks have no modes.
void copy_owner_and_mode(const struct stat& old, int file) {
    if (::fchown(file, old.st_uid, old.st_gid) != 0) std::ignore = ::fchown(file, uid_t(-1), old.st_gid);
    ::fchmod(file, old.st_mode & 07777);
}

}  // namespace

bool is_standard_output(const Path& path) {
    if (path == "-" || path == "/dev/stdout" || path == "/dev/fd/1") return true;
    struct stat named = {}, output = {};
    // Whoever sends both a file and the report to /dev/null does not mean one for the other.
    if (::stat(path.c_str(), &named) != 0 || ::fstat(STDOUT_FILENO, &output) != 0 || S_ISCHR(named.st_mode))
        return false;
    return named.st_dev == output.st_dev && named.st_ino == output.st_ino;
}

bool standard_error_is_terminal() { return ::isatty(STDERR_FILENO); }

Path program_path() {
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

std::error_code write_new_file(const Path& path, ByteView bytes, const Path& like) {
    struct stat old = {};
    const bool replaces = ::stat(like.c_str(), &old) == 0;
    const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
    if (file < 0) return last_error();
    if (replaces) copy_owner_and_mode(old, file);
    const std::error_code problem = write_and_sync(file, bytes);
    ::close(file);
    return problem;
}

std::span<const int> ending_signals() {
    static constexpr int all[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGALRM,
                                  SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};
    return all;
}

void survive_file_size_limit() { std::signal(SIGXFSZ, SIG_IGN); }

std::filesystem::file_time_type last_change_time(const Path& path) {
    using namespace std::chrono;
    struct stat status = {};
    if (::stat(path.c_str(), &status) != 0) return std::filesystem::file_time_type::min();
    return file_clock::from_sys(sys_seconds(seconds(status.st_ctim.tv_sec)) + nanoseconds(status.st_ctim.tv_nsec));
}

}  // namespace packer
