#ifdef _WIN32

#include <fcntl.h>
#include <io.h>
#include <windows.h>
// This needs <windows.h> first.
#include <shellapi.h>

#include <csignal>
#include <cstdio>
#include <memory>
#include <mutex>
#include <thread>

#include "lib/base/error.h"
#include "lib/base/system.h"

namespace packer {
namespace {

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;
using Ticks = std::chrono::duration<int64_t, std::ratio<1, 10'000'000>>;

Handle owned(HANDLE handle) { return {handle == INVALID_HANDLE_VALUE ? nullptr : handle, CloseHandle}; }
Ticks ticks_of(FILETIME time) { return Ticks(int64_t(time.dwHighDateTime) << 32 | time.dwLowDateTime); }
std::error_code last_error() { return {int(GetLastError()), std::system_category()}; }

// A file or a folder, without getting in the way of others who use it.
Handle open_existing(const Path& path, DWORD access = FILE_READ_ATTRIBUTES) {
    return owned(CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                             OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

std::optional<FILE_BASIC_INFO> times_of(const Handle& file) {
    FILE_BASIC_INFO times = {};
    if (!file || !GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times)) return std::nullopt;
    return times;
}

// From a function that fills a buffer and returns the length. Empty if that fails.
template <class Fill>
std::wstring path_from(Fill fill) {
    std::wstring text(1 << 15, L'\0');  // no path is longer
    const DWORD length = fill(text.data(), DWORD(text.size()));
    return text.substr(0, length < text.size() ? length : 0);
}

std::wstring full_path(const Path& path) {
    return path_from([&](wchar_t* text, DWORD size) { return GetFullPathNameW(path.c_str(), size, text, nullptr); });
}

std::wstring final_path(const Handle& file) {
    const std::wstring path =
        path_from([&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(file.get(), text, size, 0); });
    if (path.starts_with(LR"(\\?\UNC\)")) return LR"(\\)" + path.substr(8);
    return path.starts_with(LR"(\\?\)") ? path.substr(4) : path;
}

bool write_all(HANDLE file, ByteView bytes) {
    for (DWORD written = 0; !bytes.empty(); bytes = bytes.subspan(written)) {
        if (!WriteFile(file, bytes.data(), DWORD(std::min<size_t>(bytes.size(), 1 << 24)), &written, nullptr))
            return false;
    }
    return true;
}

std::string read_all(HANDLE pipe) {
    std::string bytes;
    char block[1 << 16];
    for (DWORD count = 0; ReadFile(pipe, block, sizeof block, &count, nullptr);) bytes.append(block, count);
    return bytes;
}

// Windows cannot fork. The child is this program again, which reads its order and the request from standard input.
constexpr std::string_view child_flag = "--as-child-process";
constexpr UINT answered = 100, out_of_time = 101;  // clear of the statuses that a library may exit with

struct ChildOrder {
    uintptr_t work;  // from the start of the program, which may lie elsewhere in the child
    ChildLimits limits;
};

uintptr_t program_start() { return reinterpret_cast<uintptr_t>(GetModuleHandleW(nullptr)); }

[[noreturn]] void end_at_once(UINT status) {
    TerminateProcess(GetCurrentProcess(), status);
    std::abort();
}

[[noreturn]] void watch_time(ChildLimits limits) {
    using namespace std::chrono;
    for (const auto end = steady_clock::now() + seconds(limits.wall_seconds()); steady_clock::now() < end; Sleep(100)) {
        FILETIME started, ended, in_kernel, in_program;
        GetProcessTimes(GetCurrentProcess(), &started, &ended, &in_kernel, &in_program);
        if (ticks_of(in_kernel) + ticks_of(in_program) > seconds(limits.processor_seconds)) break;
    }
    end_at_once(out_of_time);
}

void confine(const ChildLimits& limits) {
    SetUnhandledExceptionFilter([](EXCEPTION_POINTERS*) -> LONG { end_at_once(1); });  // or a dialog would wait
    std::signal(SIGABRT, [](int) { end_at_once(1); });
    std::thread(watch_time, limits).detach();
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job_limits = {};
    job_limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY;
    job_limits.ProcessMemoryLimit = limits.memory;
    const HANDLE job = CreateJobObjectW(nullptr, nullptr);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &job_limits, sizeof job_limits);
    AssignProcessToJobObject(job, GetCurrentProcess());
}

[[noreturn]] void be_child() noexcept {
    const std::string input = read_all(GetStdHandle(STD_INPUT_HANDLE));
    ChildOrder order = {};
    if (input.copy(reinterpret_cast<char*>(&order), sizeof order) != sizeof order) end_at_once(1);
    const auto pipe = reinterpret_cast<HANDLE>(_get_osfhandle(_dup(_fileno(stdout))));
    for (std::FILE* stream : {stdout, stderr}) std::freopen("NUL", "w", stream);
    confine(order.limits);
    const auto work = reinterpret_cast<ChildWork>(program_start() + order.work);
    end_at_once(write_all(pipe, bytes_of(work(input.substr(sizeof order)))) ? answered : 1);
}

struct Pipe {
    Handle reading = owned(nullptr), writing = owned(nullptr);

    Pipe() {
        HANDLE ends[2];
        if (!CreatePipe(&ends[0], &ends[1], nullptr, 0)) throw Error("cannot make a pipe: " + last_error().message());
        reading.reset(ends[0]);
        writing.reset(ends[1]);
    }
};

Handle start_child(Handle input, Handle output) {
    static std::mutex mutex;  // or another child would inherit these ends, and hold them open
    const std::scoped_lock lock(mutex);
    const Handle ends[] = {std::move(input), std::move(output)};
    for (const Handle& end : ends) SetHandleInformation(end.get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    STARTUPINFOW startup = {.cb = sizeof(STARTUPINFOW),
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = ends[0].get(),
                            .hStdOutput = ends[1].get()};
    const Path program = program_path();
    std::wstring command = L"packer " + std::wstring(child_flag.begin(), child_flag.end());
    PROCESS_INFORMATION child = {};
    if (!CreateProcessW(program.c_str(), command.data(), nullptr, nullptr, TRUE, DETACHED_PROCESS, nullptr, nullptr,
                        &startup, &child))
        throw Error("cannot start a process: " + last_error().message());
    CloseHandle(child.hThread);
    return owned(child.hProcess);
}

}  // namespace

std::vector<std::string> start_program(int count, char** /*arguments*/) {
    const std::unique_ptr<wchar_t*[], decltype(&LocalFree)> words(CommandLineToArgvW(GetCommandLineW(), &count),
                                                                  LocalFree);
    std::vector<std::string> arguments;
    for (int i = 1; i < count; i++) arguments.push_back(Path(words[i]).string());
    if (arguments.size() == 1 && arguments[0] == child_flag) be_child();

    for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
    static const UINT code_page = GetConsoleOutputCP();  // the console outlives the program
    SetConsoleOutputCP(CP_UTF8);
    std::atexit([] {
        std::fflush(nullptr);
        SetConsoleOutputCP(code_page);
    });
    return arguments;
}

bool is_standard_output(const Path& path) {
    if (path == "-") return true;
    const HANDLE stream = GetStdHandle(STD_OUTPUT_HANDLE);
    if (GetFileType(stream) != FILE_TYPE_DISK || is_device(path)) return false;
    BY_HANDLE_FILE_INFORMATION named, output;
    return GetFileInformationByHandle(open_existing(path).get(), &named) &&
           GetFileInformationByHandle(stream, &output) && named.dwVolumeSerialNumber == output.dwVolumeSerialNumber &&
           named.nFileIndexHigh == output.nFileIndexHigh && named.nFileIndexLow == output.nFileIndexLow;
}

bool standard_error_is_terminal() {
    const HANDLE stream = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    return GetConsoleMode(stream, &mode) && SetConsoleMode(stream, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

Path program_path() {
    return resolved_path(path_from([](wchar_t* text, DWORD size) { return GetModuleFileNameW(nullptr, text, size); }));
}

bool is_device(const Path& path) { return full_path(path).starts_with(LR"(\\.\)"); }

Path resolved_path(const Path& path) {
    std::wstring known = full_path(path), rest;
    if (is_device(path)) return known;
    for (;;) {
        if (const Handle file = open_existing(known + (known.ends_with(L':') ? L"\\" : L""))) {
            if (std::wstring real = final_path(file); !real.empty()) known = std::move(real);
            break;
        }
        const size_t slash = known.rfind(L'\\');
        if (slash == known.npos) break;
        rest.insert(0, known, slash);
        known.resize(slash);
    }
    if (!rest.empty() && known.ends_with(L'\\')) known.pop_back();
    CharLowerW(rest.data());
    return known + rest;
}

bool anyone_can_make_links() { return false; }

// A file takes its permissions from its folder.
std::error_code write_new_file(const Path& path, ByteView bytes, const Path& /*like*/) {
    const Handle file =
        owned(CreateFileW(path.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr));
    return file && write_all(file.get(), bytes) && FlushFileBuffers(file.get()) ? std::error_code() : last_error();
}

std::span<const int> ending_signals() {
    static constexpr int all[] = {SIGINT, SIGBREAK, SIGTERM};
    return all;
}

// The standard libraries differ on where file_clock starts, so the two clocks are compared. That is done once, as
// the same time must always give the same result.
std::filesystem::file_time_type last_change_time(const Path& path) {
    using Clock = std::filesystem::file_time_type::clock;
    static const auto start = [] {
        FILETIME now;
        GetSystemTimeAsFileTime(&now);
        return std::pair(ticks_of(now), Clock::now());
    }();
    const std::optional<FILE_BASIC_INFO> times = times_of(open_existing(path));
    if (!times) return Clock::time_point::min();
    const Ticks changed(
        std::max(times->ChangeTime.QuadPart, times->LastWriteTime.QuadPart));  // FAT has only the second
    return start.second + std::chrono::duration_cast<Clock::duration>(changed - start.first);
}

// MinGW's last_write_time has only whole seconds.
void make_as_recent_as(const Path& file, const Path& other) {
    const Handle handle = open_existing(file, FILE_READ_ATTRIBUTES | FILE_WRITE_ATTRIBUTES);
    const std::optional<FILE_BASIC_INFO> own = times_of(handle), wanted = times_of(open_existing(other));
    if (!own || !wanted || own->LastWriteTime.QuadPart >= wanted->LastWriteTime.QuadPart) return;
    FILE_BASIC_INFO change = {.LastWriteTime = wanted->LastWriteTime};
    SetFileInformationByHandle(handle.get(), FileBasicInfo, &change, sizeof change);
}

ChildResult run_in_child(ChildWork work, const std::string& request, const ChildLimits& limits) {
    Pipe down, up;
    const Handle child = start_child(std::move(down.reading), std::move(up.writing));
    const ChildOrder order = {reinterpret_cast<uintptr_t>(work) - program_start(), limits};
    write_all(down.writing.get(), bytes_of(std::string(reinterpret_cast<const char*>(&order), sizeof order) + request));
    down.writing.reset();

    std::string answer = read_all(up.reading.get());
    DWORD status = 0;
    WaitForSingleObject(child.get(), INFINITE);
    GetExitCodeProcess(child.get(), &status);
    if (status == answered) return {std::move(answer)};
    return {.timed_out = status == out_of_time};
}

}  // namespace packer

#endif
