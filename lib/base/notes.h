// Lists of warnings and the like, in which each phrase stands once.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace packer {

inline void note_once(std::vector<std::string>& notes, const std::string& note) {
    if (std::ranges::find(notes, note) == notes.end()) notes.push_back(note);
}

inline void add_notes(std::vector<std::string>& notes, const std::vector<std::string>& more) {
    for (const std::string& note : more) note_once(notes, note);
}

}  // namespace packer
