// What files and terminals need beyond standard C++. system_posix.cpp has it for POSIX.
#pragma once

#include <span>

#include "lib/base/files.h"

namespace packer {

// Whether the path is `-`, or leads to where standard output goes, as /dev/stdout does.
bool is_standard_output(const Path& path);

bool standard_error_is_terminal();

// The running program's own file, with links followed. Empty if the system does not tell.
Path program_path();

// Creates a file that must not exist yet, and returns once it is on the disk. If there is a file at `like`, the new one
// gets its mode and, where the system permits, its owner.
std::error_code write_new_file(const Path& path, ByteView bytes, const Path& like);

// Those that end a program unless it handles them, and that are not its own fault.
std::span<const int> ending_signals();

// From now on, a limit on the size of files fails a write as a full disk does, and does not end the program.
void survive_file_size_limit();

// When a file was last written or renamed. Unlike its last write time, moving or copying it cannot keep this.
std::filesystem::file_time_type last_change_time(const Path& path);

}  // namespace packer
