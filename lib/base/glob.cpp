#include "lib/base/glob.h"

#include <Poco/Exception.h>
#include <Poco/Glob.h>
#include <Poco/String.h>

#include <set>

namespace packer {
namespace {

namespace fs = std::filesystem;

bool has_wildcard(const Path& path) { return path.string().find_first_of("*?") != std::string::npos; }

void add_matches(const Path& folder, const Path& pattern, std::set<Path>& matches) {
    // Brackets are common in names, and are no wildcards on Windows.
    Poco::Glob glob(Poco::replace(pattern.string(), "[", "\\["),
                    Poco::Glob::GLOB_CASELESS | Poco::Glob::GLOB_DOT_SPECIAL);
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
        const Path name = entry.path().filename();
        if (glob.match(name.string())) matches.insert(folder / name);
    }
}

}  // namespace

bool matches_glob(const std::string& pattern, const std::string& name) {
    try {
        return pattern == name || (!pattern.empty() && Poco::Glob(pattern).match(name));
    } catch (const Poco::SyntaxException&) {
        return false;
    }
}

std::vector<Path> expand_wildcards(const Path& pattern) {
    std::error_code ignored;
    if (!has_wildcard(pattern.relative_path()) || fs::exists(pattern, ignored)) return {pattern};
    const Path name = pattern.filename();
    std::set<Path> matches;
    for (const Path& folder : expand_wildcards(pattern.parent_path())) {
        if (has_wildcard(name)) {
            add_matches(folder, name, matches);
        } else if (fs::exists(folder / name, ignored)) {
            matches.insert(folder / name);
        }
    }
    return matches.empty() ? std::vector{pattern} : std::vector(matches.begin(), matches.end());
}

}  // namespace packer
