#include "lib/import/cache/sequence.h"

#include <algorithm>
#include <set>

#include "lib/base/error.h"
#include "lib/base/glob.h"
#include "lib/base/system.h"
#include "lib/base/text.h"

namespace packer::caches {
namespace {

namespace fs = std::filesystem;

constexpr const char* digits = "0123456789";

// What stands before a frame's number, and after it.
using Affixes = std::pair<std::string, std::string>;

struct NumberedName {
    int64_t number;
    std::string name;
};

using Families = std::map<Affixes, std::vector<NumberedName>>;

size_t end_of_run(const std::string& name, const char* letters, size_t start) {
    return std::min(name.find_first_not_of(letters, start), name.size());
}

// A name is in one family for each number that it has. A dash is a sign only after a separator, as in "flag_-003".
void add_to_families(const std::string& name, Families& families) {
    constexpr size_t most_digits = 15;
    for (size_t start = name.find_first_of(digits); start != std::string::npos;) {
        const size_t end = end_of_run(name, digits, start);
        const std::string_view before = std::string_view(name).substr(0, start);
        if (before.ends_with("_-") || before.ends_with(".-") || before == "-") start--;
        if (end - start <= most_digits)
            families[{name.substr(0, start), lower_case(name.substr(end))}].push_back(
                {std::stoll(name.substr(start, end - start)), name});
        start = name.find_first_of(digits, end);
    }
}

// As a shell pattern. The names of Blender, printf and Houdini for a frame's number all match one of any length.
std::string as_glob(std::string pattern) {
    size_t start = pattern.rfind('%'),
           end = start == std::string::npos ? start : end_of_run(pattern, digits, start + 1);
    if (end < pattern.size() && pattern[end] == 'd') {
        end++;
    } else if (start = pattern.rfind("$F"); start != std::string::npos) {
        end = end_of_run(pattern, digits, start + 2);
    } else if (end = pattern.rfind('#'); end != std::string::npos) {
        start = pattern.find_last_not_of('#', end++) + 1;
    } else {
        return pattern;
    }
    return pattern.replace(start, end - start, "[-0-9]*");
}

Families families_in(const Path& folder, const std::string& glob) {
    std::error_code problem;
    const std::set<fs::directory_entry> entries(fs::directory_iterator(folder.empty() ? "." : folder, problem), {});
    if (problem) throw Error("cannot read: " + problem.message());
    Families families;
    for (const fs::directory_entry& entry : entries) {
        const std::string name = entry.path().filename().string();
        if (!name.starts_with('.') && is_frame_file(name) && matches_glob(glob, name)) add_to_families(name, families);
    }
    return families;
}

bool has_member(const Families::value_type& family, const std::string& name) {
    return std::ranges::count(family.second, name, &NumberedName::name) > 0;
}

// To choose among several could drop a part of the model, or mix two takes.
void require_one_sequence(const Families& families, const Families::value_type& chosen) {
    std::set<std::string> names;
    for (const NumberedName& member : chosen.second) names.insert(member.name);
    for (const auto& [affixes, members] : families) {
        for (const NumberedName& member : members) {
            if (members.size() == 1 || names.contains(member.name)) continue;
            throw Error("it has frames of several sequences, such as " + in_quotes(*names.begin()) + " and " +
                        in_quotes(member.name) + "; name one frame of the one to read");
        }
    }
}

std::string sequence_name(const std::string& prefix, const Path& folder) {
    const std::string name = prefix.substr(0, prefix.find_last_not_of("_-. ") + 1);
    return to_utf8(name.empty() ? resolved_path(folder / ".").filename().string() : name);
}

}  // namespace

bool is_frame_file(const Path& path) { return extension_of(path) == ".obj" || extension_of(path) == ".ply"; }

Sequence find_sequence(const Path& path) {
    std::error_code ignored;
    const bool is_folder = fs::is_directory(path, ignored), is_frame = !is_folder && fs::exists(path, ignored);
    const Path folder = is_folder ? path : path.parent_path();
    const std::string name = path.filename().string();
    Families families = families_in(folder, is_folder || is_frame ? "*" : as_glob(name));
    if (is_frame) std::erase_if(families, [&](const auto& family) { return !has_member(family, name); });
    if (families.empty()) {
        throw Error(is_folder  ? "the folder has no numbered OBJ or PLY frames"
                    : is_frame ? "its name has no frame number, as \"flag_0001.obj\" has"
                               : "there is no such file, and no numbered OBJ or PLY frame matches it");
    }

    // Of several numbers in a name, the frame's is the one that takes most values, and then the last.
    const auto& chosen = *std::ranges::max_element(
        families, {}, [](const auto& family) { return std::pair(family.second.size(), family.first.first.size()); });
    if (!is_frame) require_one_sequence(families, chosen);
    if (chosen.second.size() == 1)
        throw Error("no other frame is numbered like " + in_quotes(chosen.second.front().name));
    Sequence sequence{folder, sequence_name(chosen.first.first, folder)};
    for (const NumberedName& member : chosen.second) {
        const auto [place, added] = sequence.files.try_emplace(member.number, folder / member.name);
        if (added) continue;
        throw Error("both " + in_quotes(place->second.filename().string()) + " and " + in_quotes(member.name) +
                    " are frame " + std::to_string(member.number));
    }
    return sequence;
}

}  // namespace packer::caches
