// One text must mean the same to Make, Ninja and CMake, which agree on few escapes: to Make `;`, `|`, `=`, `%` and `*`
// are syntax, Ninja ends a name at `'` or `&`, and CMake garbles `#` and `:`. But all three follow links, so a file
// with any such character in its path is named by a link to it.
//
//     a.pk: a.obj maps .packer-links/4f1c    `maps` stands for a missing maps/late.png, whose arrival changes it
//     a.obj:                                 a rule for each, so that Make goes on when one is gone
#include "cli/depfile.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

#include "lib/base/error.h"
#include "lib/base/notes.h"
#include "lib/base/system.h"

namespace packer {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view safe_anywhere = "/._-+,@~!(){} $";
constexpr std::string_view safe_in_most_places = "=%[]#:";
constexpr std::string_view unsafe_in_a_target = "=%[]";

bool is_spelled_with(const std::string& name, std::string_view also = "") {
    const auto is_safe = [&](char letter) {
        return uint8_t(letter) >= 128 || std::isalnum(uint8_t(letter)) || safe_anywhere.find(letter) != name.npos ||
               also.find(letter) != name.npos;
    };
    const bool is_special_target = name.size() > 1 && name[0] == '.' && std::isupper(uint8_t(name[1]));  // .SILENT
    const bool is_archive_member = name.ends_with(')'), is_in_a_home = name.starts_with('~');
    return std::ranges::all_of(name, is_safe) && !is_special_target && !is_archive_member && !is_in_a_home &&
           !name.ends_with(':') && !name.ends_with(' ');
}

std::string escaped(const std::string& name) {
    std::string word;
    for (const char letter : name) {
        const size_t backslashes_before = word.size() - (word.find_last_not_of('\\') + 1);
        if (std::string_view(" #:").find(letter) != name.npos) word.append(backslashes_before + 1, '\\');
        if (letter == '$') word += '$';
        word += letter;
    }
    return word;
}

// All three take the colon of a drive as it is.
std::pair<std::string, std::string> drive_and_rest(const Path& path) {
    const std::string drive = path.root_name().generic_string();
    return {drive, path.generic_string().substr(drive.size())};
}

// No link can stand for the target. Make would drop or refuse the rule without these spellings, whereas with them Ninja
// only packs more often. CMake, which gives an absolute path, knows none of them.
std::string target_word(const Path& output) {
    static const std::map<char, std::string> for_make = {{'=', "$(strip =)"}, {';', "$(strip \\;)"}, {'%', "\\%"}};
    auto [word, name] = drive_and_rest(output);
    for (const char letter : escaped(name)) {
        if (uint8_t(letter) < ' ') throw Error(output, "a depfile cannot name an output with a tab or a line break");
        word += output.is_relative() && for_make.contains(letter) ? for_make.at(letter) : std::string(1, letter);
    }
    return word;
}

Path folder_of(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

Path nearest_that_exists(Path path) {
    std::error_code ignored;
    while (!fs::exists(path, ignored) && path != folder_of(path)) path = folder_of(path);
    return path;
}

}  // namespace

Depfile::Depfile(Path path, Path output, const std::vector<Path>& sources)
    : path_(std::move(path)), output_(std::move(output)) {
    for (const Path& source : sources) {
        const Path watched = nearest_that_exists(source);
        has_folder_ |= fs::is_directory(watched);
        note_once(words_, word_for(watched));
    }
}

std::string Depfile::word_for(const Path& source) {
    const auto [drive, name] = drive_and_rest(source);
    if (is_spelled_with(name)) return drive + escaped(name);
    const Path target = fs::absolute(source);
    const Path link = path_.parent_path() / ".packer-links" / fmt::format("{:016x}", fs::hash_value(target));
    if (anyone_can_make_links() && is_spelled_with(link.generic_string(), safe_in_most_places)) {
        links_.emplace_back(link, target);
        return escaped(link.generic_string());
    }
    // What does not exist is always out of date.
    return is_spelled_with(name, safe_in_most_places) ? drive + escaped(name) : "a-file-that-a-depfile-cannot-name";
}

OutputFile Depfile::file() const {
    std::string text = target_word(output_) + ":";
    for (const std::string& word : words_) text += " \\\n  " + word;
    text += "\n";
    for (const std::string& word : words_) {
        if (word.find_first_of(unsafe_in_a_target) == word.npos) text += word + ":\n";
    }
    return {path_, {text.begin(), text.end()}};
}

void Depfile::settle() const {
    // Where one of these fails, the output is packed more often than it need be, and never less.
    std::error_code ignored;
    for (const auto& [link, target] : links_) {
        fs::create_directory(link.parent_path(), ignored);
        fs::create_symlink(target, link, ignored);
    }
    // Putting the files in place changed their folders, which must not make the output seem older than those.
    if (has_folder_ && fs::is_regular_file(output_, ignored)) {
        for (const Path& file : {output_, path_}) make_as_recent_as(output_, folder_of(file));
    }
}

}  // namespace packer
