// Readers that rest on another library run in a child process.
#pragma once

#include "lib/base/system.h"
#include "lib/import/common/source.h"

namespace packer {

// Generous for any valid file of this size, compressed ones too.
ChildLimits limits_for_input(size_t bytes);

// The two halves of read_in_child.
std::string answer_parent(Scene (*read)(Source&), const std::string& request);
Scene ask_child(ChildWork work, const char* library, const ChildLimits& limits, Source& source);

// If `read` crashes, hangs or takes too much memory, the result is an Error that names the library. It gets a new
// source with the same path and options, and what it tells that comes back with the scene.
template <Scene (*read)(Source&)>
Scene read_in_child(const char* library, const ChildLimits& limits, Source& source) {
    return ask_child([](const std::string& request) { return answer_parent(read, request); }, library, limits, source);
}

}  // namespace packer
