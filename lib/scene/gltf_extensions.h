// The indices in the glTF extensions that a scene carries as JSON; the header below says what they mean. Whoever
// renumbers nodes or textures renumbers these.
#pragma once

#include <functional>
#include <string_view>

#include "formats/extras/glb/document/extension_links.h"
#include "lib/scene/scene.h"

namespace packer {

using pk::glb::extension_links;
using pk::glb::ExtensionLink;

// The nodes that a node's extensions name, such as the one that a constraint follows.
std::vector<int> linked_nodes(const Node& node);

void renumber_linked_nodes(Node& node, const std::function<int(int)>& new_place);

inline pk::glb::Text as_text(std::string_view key) { return {key.data(), key.data() + key.size()}; }

// `key` is that of the value, or of the array that it is in.
template <class Json>
bool is_texture_reference(std::string_view key, const Json& value) {
    return value.contains("index") && (value.contains("texCoord") || pk::glb::names_textures(as_text(key)));
}

// Lets `edit` change each texture reference within a material's extensions, and removes those for which it says false.
template <class Json, class Edit>
void edit_texture_references(Json& tree, const Edit& edit, const std::string& tree_key = "") {
    if (!tree.is_structured() || tree_key == "extras") return;
    for (auto member = tree.begin(); member != tree.end();) {
        const std::string& key = tree.is_object() ? member.key() : tree_key;
        if (!is_texture_reference(key, *member)) {
            edit_texture_references(*member, edit, key);
            ++member;
        } else {
            member = edit(*member) ? std::next(member) : tree.erase(member);
        }
    }
}

// Removes textures from a material and from what its extensions say. Tells whether there were any.
bool drop_textures(Material& material, const std::function<bool(const Texture&)>& is_unwanted);

// Removes the extras of a material, of its extensions and of its textures. Tells whether there were any.
bool drop_extras(Material& material);

}  // namespace packer
