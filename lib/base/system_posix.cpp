#ifndef _WIN32

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <tuple>

#include "lib/base/error.h"
#include "lib/base/system.h"

namespace packer {
namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_all(int file, ByteView bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(file, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return last_error();
        if (written > 0) bytes = bytes.subspan(size_t(written));
    }
    return {};
}

// Neither is an error where it fails: only root may give a file away, and some disks have no modes.
void copy_owner_and_mode(const struct stat& old, int file) {
    if (::fchown(file, old.st_uid, old.st_gid) != 0) std::ignore = ::fchown(file, uid_t(-1), old.st_gid);
    ::fchmod(file, old.st_mode & 07777);
}

void lower_limit(int resource, rlim_t most) {
    rlimit limit{};
    ::getrlimit(resource, &limit);
    limit.rlim_cur = std::min(limit.rlim_cur, most);
    ::setrlimit(resource, &limit);
}

std::optional<size_t> mapped_bytes() {
    std::FILE* file = std::fopen("/proc/self/statm", "r");
    if (!file) return std::nullopt;
    size_t pages = 0;
    const bool known = std::fscanf(file, "%zu", &pages) == 1;
    std::fclose(file);
    return known ? std::optional(pages * size_t(::sysconf(_SC_PAGESIZE))) : std::nullopt;
}

void confine(const ChildLimits& limits) {
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, limits.processor_seconds);
    if (const std::optional<size_t> mapped = mapped_bytes()) lower_limit(RLIMIT_AS, *mapped + limits.memory);
    for (const int signal : {SIGXCPU, SIGALRM}) std::signal(signal, SIG_DFL);
    ::alarm(limits.wall_seconds());
    const int nowhere = ::open("/dev/null", O_WRONLY);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) ::dup2(nowhere, stream);
}

constexpr int answered = 100;  // clear of the statuses that a library may exit with

// Leaves by _exit, because the parent's destructors and buffered output are not the child's to run.
[[noreturn]] void be_child(int pipe, ChildWork work, const std::string& request) noexcept {
    ::_exit(write_all(pipe, bytes_of(work(request))) ? 1 : answered);
}

// Owns the reading end of the pipe and the process, so that neither outlives an exception.
class Child {
public:
    Child(pid_t process, int pipe) : process_(process), pipe_(pipe) {}
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() {
        ::close(pipe_);
        if (process_ <= 0) return;
        ::kill(process_, SIGKILL);
        wait();
    }

    std::string receive() const {
        std::string bytes;
        for (char block[1 << 16];;) {
            const ssize_t count = ::read(pipe_, block, sizeof block);
            if (count == 0 || (count < 0 && errno != EINTR)) return bytes;
            if (count > 0) bytes.append(block, size_t(count));
        }
    }

    int wait() {
        int status = 0;
        while (::waitpid(process_, &status, 0) < 0 && errno == EINTR) {
        }
        process_ = 0;
        return status;
    }

private:
    pid_t process_;
    int pipe_;
};

}  // namespace

std::vector<std::string> start_program(int count, char** arguments) {
    std::signal(SIGXFSZ, SIG_IGN);
    return {arguments + 1, arguments + count};
}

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

bool is_device(const Path& path) {
    std::error_code ignored;
    return std::filesystem::is_other(path, ignored);
}

Path resolved_path(const Path& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
}

bool anyone_can_make_links() { return true; }

std::error_code write_new_file(const Path& path, ByteView bytes, const Path& like) {
    struct stat old = {};
    const bool replaces = ::stat(like.c_str(), &old) == 0;
    const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
    if (file < 0) return last_error();
    if (replaces) copy_owner_and_mode(old, file);
    std::error_code problem = write_all(file, bytes);
    if (!problem && ::fsync(file) != 0) problem = last_error();
    ::close(file);
    return problem;
}

std::span<const int> ending_signals() {
    static constexpr int all[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGALRM,
                                  SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};
    return all;
}

std::filesystem::file_time_type last_change_time(const Path& path) {
    using namespace std::chrono;
    struct stat status = {};
    if (::stat(path.c_str(), &status) != 0) return std::filesystem::file_time_type::min();
    return file_clock::from_sys(sys_seconds(seconds(status.st_ctim.tv_sec)) + nanoseconds(status.st_ctim.tv_nsec));
}

void make_as_recent_as(const Path& file, const Path& other) {
    std::error_code ignored;
    const auto time = std::filesystem::last_write_time(other, ignored);
    if (time > std::filesystem::last_write_time(file, ignored)) std::filesystem::last_write_time(file, time, ignored);
}

ChildResult run_in_child(ChildWork work, const std::string& request, const ChildLimits& limits) {
    int ends[2];
    if (::pipe2(ends, O_CLOEXEC) != 0) throw Error("cannot make a pipe: " + last_error().message());
    std::signal(SIGCHLD, SIG_DFL);  // a caller that ignores it would hide the child's status
    const pid_t process = ::fork();
    const std::error_code problem = last_error();
    if (process == 0) {
        ::close(ends[0]);
        confine(limits);
        be_child(ends[1], work, request);
    }
    ::close(ends[1]);
    Child child(process, ends[0]);
    if (process < 0) throw Error("cannot start a process: " + problem.message());

    std::string answer = child.receive();
    const int status = child.wait();
    if (WIFEXITED(status) && WEXITSTATUS(status) == answered) return {std::move(answer)};
    return {.timed_out = WIFSIGNALED(status) && (WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGALRM)};
}

}  // namespace packer

#endif
