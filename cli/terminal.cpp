#include "cli/terminal.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <mutex>
#include <sstream>

#include "cli/command.h"
#include "lib/base/progress.h"
#include "lib/base/system.h"
#include "lib/base/text.h"
#include "packer.h"

namespace packer {
namespace {

// The line that shows progress, which is rewritten in place.
class ProgressLine {
public:
    void show(const std::string& text) {
        using namespace std::chrono_literals;
        const std::scoped_lock lock(mutex_);
        if (Clock::now() < next_) return;
        next_ = Clock::now() + 100ms;
        shown_ = true;
        std::fprintf(stderr, "\r%s\033[K", text.c_str());
    }

    void clear() {
        const std::scoped_lock lock(mutex_);
        if (shown_) std::fputs("\r\033[K", stderr);
        shown_ = false;
    }

private:
    using Clock = std::chrono::steady_clock;

    std::mutex mutex_;
    Clock::time_point next_ = Clock::now() + std::chrono::seconds(1);
    bool shown_ = false;
};

ProgressLine& progress_line() {
    static ProgressLine line;
    return line;
}

void print_lines(std::FILE* stream, const std::string& text) {
    progress_line().clear();
    std::istringstream lines(text + "\n");
    for (std::string line; std::getline(lines, line);) std::fputs((printable(line) + "\n").c_str(), stream);
    std::fflush(stream);
}

void print_json(const ReportJson& json) {
    progress_line().clear();
    std::puts(json.dump(2, ' ', false, ReportJson::error_handler_t::replace).c_str());
    std::fflush(stdout);
}

}  // namespace

std::string printable(const std::string& text) {
    const std::string valid = to_utf8(text);
    std::string shown;
    for (size_t i = 0; i < valid.size(); i++) {
        const uint8_t letter = uint8_t(valid[i]);
        if (letter == 0xc2 && uint8_t(valid[i + 1]) < 0xa0) {  // U+0080 to U+009F
            shown += fmt::format("\\u{:04x}", uint8_t(valid[++i]));
        } else if (letter < ' ' || letter == 127) {
            shown += fmt::format("\\x{:02x}", letter);
        } else {
            shown += valid[i];
        }
    }
    return shown;
}

std::string version_text() { return fmt::format("packer {} (format version {})", PACKER_VERSION, PK_FORMAT_VERSION); }

void show_progress() {
    if (!standard_error_is_terminal()) return;
    Progress::listen([&line = progress_line()](const std::string& what, size_t done, size_t total) {
        line.show(fmt::format("{}: {}%", printable(what), 100 * done / std::max<size_t>(total, 1)));
    });
}

void Invocation::print(const Report& report) const {
    if (json) {
        ReportJson whole = report.json;
        whole["warnings"] = report.warnings;
        whole["not_stored"] = report.not_stored;
        if (!report.failure.empty()) whole["failure"] = report.failure;
        print_json(whole);
    } else if (!quiet) {
        for (const std::string& line : report.lines) print_lines(file_on_stdout ? stderr : stdout, line);
    }
    for (const std::string& warning : report.warnings) print_lines(stderr, "packer: warning: " + warning);
    if (!report.not_stored.empty())
        print_lines(stderr, fmt::format("packer: not stored: {}", fmt::join(report.not_stored, ", ")));
    if (!report.failure.empty()) print_lines(stderr, "packer: " + report.failure);
}

void Invocation::print_error(const std::string& message) const {
    if (json && !file_on_stdout) print_json({{"failure", message}});
    print_lines(stderr, "packer: " + message);
}

}  // namespace packer
