// All that the tool needs beyond standard C++. system_posix.cpp and system_windows.cpp each have the whole of it.
//
// On every system, a Path is made from UTF-8 and gives UTF-8.
#pragma once

#include <optional>
#include <span>

#include "lib/base/files.h"

namespace packer {

// Comes first in main(), and returns the arguments that follow the program's name, in UTF-8. From then on the standard
// streams carry bytes as they are, and a limit on the size of files fails a write as a full disk does.
std::vector<std::string> start_program(int count, char** arguments);

// Whether the path is `-`, or leads to where standard output goes, as /dev/stdout does.
bool is_standard_output(const Path& path);

// Whether it shows escape sequences as a terminal does.
bool standard_error_is_terminal();

// The running program's own file, with links followed. Empty if the system does not tell.
Path program_path();

// Such as a pipe, /dev/null or NUL.
bool is_device(const Path& path);

// Absolute, with links followed as far as it exists, so that all the paths of one file become equal. Empty on failure.
Path resolved_path(const Path& path);

// Symbolic ones. Windows keeps that for its administrators.
bool anyone_can_make_links();

// Creates a file that must not exist yet, and returns once it is on the disk. If there is a file at `like`, the new one
// gets its mode and, where the system permits, its owner.
std::error_code write_new_file(const Path& path, ByteView bytes, const Path& like);

// Those that end a program unless it handles them, and that are not its own fault.
std::span<const int> ending_signals();

// When a file was last written or renamed. Unlike its last write time, moving or copying it cannot keep this.
std::filesystem::file_time_type last_change_time(const Path& path);

// Moves the last write time of `file` up to that of `other`, if it is older and if that can be done.
void make_as_recent_as(const Path& file, const Path& other);

struct ChildLimits {
    unsigned processor_seconds;  // so that a busy machine changes nothing
    size_t memory;               // beyond what it starts with; then allocations fail

    unsigned wall_seconds() const { return 30 * processor_seconds; }  // for a child that waits for ever
};

struct ChildResult {
    std::optional<std::string> answer;  // none if it crashed, or ran out of time
    bool timed_out = false;
};

// Calls `work(request)` in a child process that prints nothing. The work may count on no other state of this process.
using ChildWork = std::string (*)(const std::string& request);
ChildResult run_in_child(ChildWork work, const std::string& request, const ChildLimits& limits);

}  // namespace packer
