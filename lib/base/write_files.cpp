// Each file is finished beside its destination and then renamed, so that nobody ever meets half of one.
#include "lib/base/write_files.h"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <iostream>
#include <list>
#include <random>
#include <set>

#include "lib/base/error.h"
#include "lib/base/system.h"

namespace packer {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const Path& path, const std::string& reason) {
    throw Error(path, "cannot write: " + reason);
}

// While one lives, a signal that would end the program waits, so that temporary files can be removed first.
class HeldSignals {
public:
    HeldSignals() {
        for (const int signal : ending_signals()) {
            const auto handler = std::signal(signal, [](int number) { arrived_ = number; });
            if (handler == SIG_DFL) {
                held_.push_back(signal);
            } else {
                std::signal(signal, handler);
            }
        }
    }
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;
    ~HeldSignals() {
        for (const int signal : held_) std::signal(signal, SIG_DFL);
        if (const int signal = arrived_.exchange(0)) std::raise(signal);
    }

    bool one_arrived() const { return arrived_ != 0; }

private:
    static inline std::atomic<int> arrived_ = 0;
    std::vector<int> held_;
};

// A temporary file beside its destination, removed again unless it is committed.
class PendingFile {
public:
    explicit PendingFile(const Path& path) : shown_(path), destination_(follow_links(path)) {
        const uint64_t number = std::uniform_int_distribution<uint64_t>()(random_);
        temporary_ = destination_.parent_path() / (".packer-" + std::to_string(number) + ".tmp");
    }
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile() {
        std::error_code gone;
        fs::remove(temporary_, gone);
    }

    void write(ByteView bytes) const {
        if (const std::error_code problem = write_new_file(temporary_, bytes, destination_))
            fail_to_write(shown_, problem.message());
    }

    void commit() const {
        std::error_code problem;
        fs::rename(temporary_, destination_, problem);
        if (problem) fail_to_write(shown_, problem.message());
    }

private:
    static inline std::random_device random_;
    Path shown_, destination_, temporary_;
};

// Renaming would replace a pipe or a device such as /dev/null, not write to it.
bool is_stream(const Path& path) { return is_standard_output(path) || is_device(path); }

void write_stream(const OutputFile& file) {
    std::ofstream device;
    if (!is_standard_output(file.path)) device.open(file.path, std::ios::binary);
    std::ostream& stream = is_standard_output(file.path) ? std::cout : device;
    if (!(stream << text_of(file.bytes) << std::flush)) fail_to_write(file.path, std::strerror(errno));
}

// Each must be the place of a file, and of no other among them.
void check_places(const std::vector<Path>& paths) {
    std::set<Path> places;
    for (const Path& path : paths) {
        const Path place = is_standard_output(path) ? "-" : resolved_path(follow_links(path));
        if (!place.empty() && !places.insert(place).second) throw Error(path, "two outputs have this path");
        if (is_stream(path)) continue;
        std::error_code problem;
        const fs::file_status status = fs::status(path, problem);
        if (!status_known(status)) fail_to_write(path, problem.message());
        if (is_directory(status) || !path.has_filename()) fail_to_write(path, "it is a folder");
    }
}

}  // namespace

Path follow_links(const Path& path) {
    constexpr int most_links = 40;  // as in Linux, which calls more a loop
    Path end = path;
    for (int link = 0; link < most_links; link++) {
        std::error_code no_link;
        const Path target = fs::read_symlink(end, no_link);
        if (no_link) break;
        end = end.parent_path() / target;
    }
    return end;
}

void check_writable(const std::vector<Path>& paths) {
    check_places(paths);
    const HeldSignals signals;
    for (const Path& path : paths) {
        if (!is_stream(path)) PendingFile(path).write({});
    }
}

void write_files(const std::vector<OutputFile>& files, const std::vector<Path>& inputs) {
    std::vector<Path> paths;
    for (const OutputFile& file : files) {
        paths.push_back(file.path);
        for (const Path& input : inputs) {
            std::error_code ignored;
            if (fs::equivalent(file.path, input, ignored)) throw Error(file.path, "the output would replace an input");
        }
    }
    check_places(paths);

    // These come first, as a pipe may block for ever, and signals must not wait for that.
    for (const OutputFile& file : files) {
        if (is_stream(file.path)) write_stream(file);
    }
    const HeldSignals signals;
    std::list<PendingFile> pending;
    for (const OutputFile& file : files) {
        if (!is_stream(file.path)) pending.emplace_back(file.path).write(file.bytes);
        if (signals.one_arrived()) fail_to_write(file.path, "the program was interrupted");
    }
    for (const PendingFile& file : pending) file.commit();
}

void write_file(const Path& path, ByteView bytes) { write_files({{path, {bytes.begin(), bytes.end()}}}); }

}  // namespace packer
