#pragma once

#include <functional>

#include "lib/import/common/source.h"

namespace packer {

struct ChildBudget {
    unsigned processor_seconds;
    size_t memory;  // beyond what the parent has

    // Generous for any valid file of this size, compressed ones too.
    static ChildBudget for_input(size_t bytes);
};

// Runs a reader that rests on another library in a child process. If that crashes, hangs or takes too much memory, the
// result is an Error that names the library. What the reader tells `source` comes back with the scene.
Scene read_in_child(const char* library, const ChildBudget& budget, Source& source, const std::function<Scene()>& read);

}  // namespace packer
