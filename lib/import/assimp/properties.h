#pragma once

#include <assimp/scene.h>

#include "lib/import/common/source.h"

namespace packer::assimp {

// Turns the properties that a user put on nodes into extras. For FBX, Assimp lists them among dozens of an editor's
// settings and drops the flag that tells them apart, so the flag is looked up in the file.
class NodeProperties {
public:
    explicit NodeProperties(Source& source);

    std::string extras_of(const aiMetadata* metadata);

private:
    bool is_users(const std::string& key);

    Bytes fbx_;
    std::map<std::string, bool> known_;
};

}  // namespace packer::assimp
