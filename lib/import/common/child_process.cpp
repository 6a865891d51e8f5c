#include "lib/import/common/child_process.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>

#include "lib/base/error.h"
#include "lib/import/common/transfer.h"

namespace packer {
namespace {

// The child's exit status, which says what it sent. The numbers stay clear of those that a library may exit with.
enum class Outcome { scene = 100, error, error_with_file, out_of_memory, broken_pipe };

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

// Processor time is what counts, so that a busy machine changes nothing. The alarm is for a child that waits for ever.
void confine(const ChildBudget& budget) {
    constexpr unsigned wall_seconds_per_processor_second = 30;
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, budget.processor_seconds);
    if (const std::optional<size_t> mapped = mapped_bytes()) lower_limit(RLIMIT_AS, *mapped + budget.memory);
    for (const int signal : {SIGXCPU, SIGALRM}) std::signal(signal, SIG_DFL);
    ::alarm(budget.processor_seconds * wall_seconds_per_processor_second);
    const int nowhere = ::open("/dev/null", O_WRONLY);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) ::dup2(nowhere, stream);
}

// Leaves by _exit, because the parent's destructors and buffered output are not the child's to run.
[[noreturn]] void send_and_exit(int pipe, Outcome outcome, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(pipe, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) ::_exit(int(Outcome::broken_pipe));
        if (written > 0) bytes.remove_prefix(size_t(written));
    }
    ::_exit(int(outcome));
}

[[noreturn]] void be_child(int pipe, Source& source, const std::function<Scene()>& read) noexcept {
    try {
        send_and_exit(pipe, Outcome::scene, serialise(source.finish(read())));
    } catch (const Error& error) {
        send_and_exit(pipe, error.names_file() ? Outcome::error_with_file : Outcome::error, error.what());
    } catch (const std::bad_alloc&) {
        send_and_exit(pipe, Outcome::out_of_memory, {});
    } catch (const std::exception& error) {
        send_and_exit(pipe, Outcome::error, std::string("it is damaged: ") + error.what());
    }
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

[[noreturn]] void fail_for_status(int status, const std::string& message, const std::string& library,
                                  const ChildBudget& budget) {
    const auto outcome = Outcome(WIFEXITED(status) ? WEXITSTATUS(status) : 0);
    const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (outcome == Outcome::error) throw Error(message);
    if (outcome == Outcome::error_with_file) {
        const size_t colon = message.find(": ");
        throw Error(Path(message.substr(0, colon)), message.substr(colon + 2));
    }
    const std::string what = outcome == Outcome::out_of_memory ? " ran out of memory"
                             : signal == SIGXCPU || signal == SIGALRM
                                 ? " did not finish in " + std::to_string(budget.processor_seconds) + " s"
                                 : " crashed";
    throw Error(library + what + " while reading it, so it is probably damaged");
}

}  // namespace

ChildBudget ChildBudget::for_input(size_t bytes) {
    return {10 + unsigned(bytes / 500'000), (size_t(1) << 30) + bytes * 200};
}

Scene read_in_child(const char* library, const ChildBudget& budget, Source& source,
                    const std::function<Scene()>& read) {
    int ends[2];
    if (::pipe2(ends, O_CLOEXEC) != 0) throw Error(std::string("cannot make a pipe: ") + std::strerror(errno));
    std::signal(SIGCHLD, SIG_DFL);  // a caller that ignores it would hide the child's status
    const pid_t process = ::fork();
    const int fork_error = errno;
    if (process == 0) {
        ::close(ends[0]);
        confine(budget);
        be_child(ends[1], source, read);
    }
    ::close(ends[1]);
    Child child(process, ends[0]);
    if (process < 0) throw Error(std::string("cannot start a process: ") + std::strerror(fork_error));

    std::string bytes = child.receive();
    const int status = child.wait();
    if (!WIFEXITED(status) || Outcome(WEXITSTATUS(status)) != Outcome::scene) {
        fail_for_status(status, bytes, library, budget);
    }
    return source.adopt(deserialise(std::move(bytes)));
}

}  // namespace packer
