#include "lib/import/assimp/properties.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "lib/import/assimp/parts.h"
#include "lib/import/common/json.h"
#include "lib/import/common/scalars.h"

namespace packer::assimp {
namespace {

template <class Value>
const Value& entry_as(const aiMetadataEntry& entry) {
    return *static_cast<const Value*>(entry.mData);
}

// Null for what has no value.
nlohmann::json json_of(const aiMetadataEntry& entry) {
    if (!entry.mData) return nullptr;
    switch (entry.mType) {
        case AI_BOOL: return entry_as<bool>(entry);
        case AI_INT32: return entry_as<int32_t>(entry);
        case AI_UINT64: return entry_as<uint64_t>(entry);
        case AI_FLOAT: return entry_as<float>(entry);
        case AI_DOUBLE: return entry_as<double>(entry);
        case AI_AISTRING:
            if (entry_as<aiString>(entry).length == 0) return nullptr;
            return text_from(entry_as<aiString>(entry));
        case AI_AIVECTOR3D: {
            const aiVector3D& vector = entry_as<aiVector3D>(entry);
            return {vector.x, vector.y, vector.z};
        }
        default: return nullptr;
    }
}

// A property is four strings, its name, type, label and flags, and then its value. In a text file they are in quotes.
// In a binary one each follows an S and its length.
std::string_view fbx_flags(ByteView file, const std::string& name) {
    constexpr size_t binary_prefix = 5;
    const std::string_view text = text_of(file);
    const bool binary = text.starts_with("Kaydara FBX Binary");
    const std::string start =
        binary ? std::string{'P', 'S', char(name.size()), char(name.size() >> 8), 0, 0} + name : "P: \"" + name + '"';
    size_t at = text.find(start);
    if (at == std::string_view::npos) return {};
    at += start.size();
    std::string_view field;
    for (int count = 0; count < 3; count++) {
        const size_t first = binary ? at + binary_prefix : std::min(text.find('"', at), text.size()) + 1;
        if (first > text.size()) return {};
        field = text.substr(first, binary ? load_bytes<uint32_t>(&file[at + 1]) : text.find('"', first) - first);
        at = first + field.size() + !binary;
    }
    return field;
}

}  // namespace

NodeProperties::NodeProperties(Source& source) {
    if (extension_of(source.path()) != ".fbx") return;
    fbx_ = source.read(source.path());
    known_["UserProperties"] = true;  // Assimp's name for the text of 3ds Max's user properties
    for (const char* key : {"UDP3DSMAX", "MaxHandle", "currentUVSet", "filmboxTypeID", "lockInfluenceWeights", "liw"}) {
        known_[key] = false;  // editors flag these as a user's
    }
}

bool NodeProperties::is_users(const std::string& key) {
    if (fbx_.empty()) return !key.starts_with("Collada_");
    const auto [place, added] = known_.try_emplace(key);
    if (added) place->second = fbx_flags(fbx_, key).find('U') != std::string_view::npos;
    return place->second;
}

std::string NodeProperties::extras_of(const aiMetadata* metadata) {
    if (!metadata) return "";
    nlohmann::json members;
    for (unsigned index = 0; index < metadata->mNumProperties; index++) {
        const aiString& key = metadata->mKeys[index];
        const nlohmann::json value = json_of(metadata->mValues[index]);
        if (!value.is_null() && is_users(key.C_Str())) members[text_from(key)] = value;
    }
    return stored_json(members);
}

}  // namespace packer::assimp
