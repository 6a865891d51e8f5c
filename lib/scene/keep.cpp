#include "lib/scene/keep.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "lib/base/error.h"

namespace packer {
namespace {

constexpr std::array<std::string_view, 15> kept_names = {"position", "normal",    "tangent", "uv0",    "uv1",
                                                         "color",    "skin",      "morph",   "custom", "nodes",
                                                         "names",    "materials", "images",  "extras", "order"};

}  // namespace

KeepSet KeepSet::parse(const std::string& list) {
    KeepSet set(0);
    std::istringstream words(list);
    for (std::string word; std::getline(words >> std::ws, word, ',');) {
        const auto* found = std::ranges::find(kept_names, word);
        if (found == kept_names.end()) {
            throw Error(fmt::format("'{}' is not one of {}", word, fmt::join(kept_names, ",")));
        }
        set = set.with(Kept(found - kept_names.begin()));
    }
    return set;
}

const char* name_of(Kept what) { return kept_names[size_t(what)].data(); }

}  // namespace packer
