#include "lib/export/sidecar_names.h"

#include <cctype>

#include "lib/base/text.h"

namespace packer {
namespace {

constexpr size_t max_name_piece = 100;  // two pieces and an extension fit the usual limit of 255 bytes

std::string safe_name_piece(std::string text) {
    if (text.size() > max_name_piece) {
        size_t end = max_name_piece;
        while (end > 0 && (uint8_t(text[end]) & 0xc0) == 0x80) end--;  // not within a UTF-8 sequence
        text.resize(end);
    }
    for (char& letter : text) {
        if (uint8_t(letter) < 128 && !std::isalnum(uint8_t(letter)) && letter != '-') letter = '_';
    }
    if (text.starts_with('-')) text.front() = '_';  // an MTL would take it for an option
    return text;
}

}  // namespace

SidecarNames::SidecarNames(const Path& model)
    : folder_(model.parent_path()), stem_(safe_name_piece(model.stem().string())) {}

Path SidecarNames::take(const std::string& wish, std::string_view extension) {
    const std::string piece = safe_name_piece(Path(wish).stem().string());
    const std::string stem = piece.empty() ? stem_ : stem_ + "_" + piece;
    std::string name = stem + std::string(extension);
    for (int twin = 2; !taken_.insert(lower_case(name)).second; twin++) {
        name = stem + "_" + std::to_string(twin) + std::string(extension);
    }
    return folder_ / name;
}

}  // namespace packer
