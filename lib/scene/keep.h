// What --keep and --drop name.
#pragma once

#include <string>

namespace packer {

// `uv1` stands for every UV set after the first.
enum class Kept {
    position,
    normal,
    tangent,
    uv0,
    uv1,
    color,
    skin,
    morph,
    custom,
    nodes,
    names,
    materials,
    images,
    extras,
    order
};

class KeepSet {
public:
    // All but `order`.
    KeepSet() = default;

    // From a list such as "position,uv0". Throws an Error that names a word it does not know.
    static KeepSet parse(const std::string& list);

    bool has(Kept what) const { return mask_ >> unsigned(what) & 1; }
    KeepSet with(Kept what) const { return KeepSet(mask_ | 1u << unsigned(what)); }
    KeepSet without(Kept what) const { return KeepSet(mask_ & ~(1u << unsigned(what))); }
    KeepSet without(KeepSet dropped) const { return KeepSet(mask_ & ~dropped.mask_); }

    bool operator==(const KeepSet&) const = default;

private:
    explicit KeepSet(unsigned mask) : mask_(mask) {}

    unsigned mask_ = (1u << unsigned(Kept::order)) - 1;
};

const char* name_of(Kept what);

}  // namespace packer
