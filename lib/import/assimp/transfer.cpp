#include "lib/import/assimp/transfer.h"

#include <cstring>

#include "lib/base/error.h"

namespace packer {
namespace {

// Visits every field, for both directions.
template <class Pipe>
class Transfer {
public:
    explicit Transfer(Pipe& pipe) : pipe_(pipe) {}

    template <class... Values>
    void operator()(Values&... values) {
        (pass(values), ...);
    }

private:
    template <class Value>
    requires std::is_trivially_copyable_v<Value>
    void pass(Value& value) { pipe_.copy(&value, sizeof value); }

    template <class Sequence>
    void pass_sequence(Sequence& items) {
        size_t size = items.size();
        pass(size);
        pipe_.expect(size);
        items.resize(size);
        if constexpr (std::is_trivially_copyable_v<typename Sequence::value_type>) {
            if (size > 0) pipe_.copy(items.data(), size * sizeof items[0]);
        } else {
            for (auto& item : items) pass(item);
        }
    }

    template <class Value>
    void pass(std::vector<Value>& items) {
        pass_sequence(items);
    }
    void pass(std::string& text) { pass_sequence(text); }
    void pass(Path& path) {
        std::string text = path.string();
        pass(text);
        path = text;
    }

    void pass(Attribute& attribute) {
        (*this)(attribute.semantic, attribute.width, attribute.values, attribute.set, attribute.target, attribute.name,
                attribute.integer);
    }
    void pass(Primitive& primitive) {
        (*this)(primitive.positions, primitive.attributes, primitive.indices, primitive.face_sizes, primitive.material,
                primitive.group, primitive.extras);
    }
    void pass(MorphTarget& target) { (*this)(target.name, target.weight); }
    void pass(Mesh& mesh) { (*this)(mesh.name, mesh.primitives, mesh.targets, mesh.extras); }
    void pass(Node& node) {
        (*this)(node.name, node.parent, node.rest, node.matrix, node.mesh, node.skin, node.weights, node.extras,
                node.gltf);
    }
    void pass(Skin& skin) { (*this)(skin.name, skin.joints, skin.inverse_binds, skin.skeleton, skin.extras); }
    void pass(Image& image) { (*this)(image.name, image.data, image.uri, image.item); }
    void pass(Texture& texture) {
        (*this)(texture.slot, texture.image, texture.uv_set, texture.wrap_s, texture.wrap_t, texture.mag_filter,
                texture.min_filter, texture.strength, texture.gltf);
    }
    void pass(Material& material) {
        (*this)(material.name, material.base_color, material.emissive, material.metallic, material.roughness,
                material.alpha_cutoff, material.alpha_mode, material.double_sided, material.textures, material.extras,
                material.gltf);
    }
    void pass(Channel& channel) {
        (*this)(channel.node, channel.property, channel.interpolation, channel.times, channel.values);
    }
    void pass(Clip& clip) { (*this)(clip.name, clip.channels, clip.extras); }
    void pass(Scene& scene) {
        (*this)(scene.name, scene.nodes, scene.meshes, scene.skins, scene.materials, scene.images, scene.clips,
                scene.unit, scene.extras, scene.gltf);
    }
    void pass(Imported& imported) { (*this)(imported.scene, imported.files, imported.warnings, imported.not_stored); }

    Pipe& pipe_;
};

struct Sender {
    Bytes bytes;

    void copy(const void* data, size_t size) { append(bytes, {static_cast<const uint8_t*>(data), size}); }
    static void expect(size_t) {}
};

struct Receiver {
    ByteView bytes;

    void copy(void* data, size_t size) {
        expect(size);
        std::memcpy(data, bytes.data(), size);
        bytes = bytes.subspan(size);
    }
    void expect(size_t size) const {
        if (size > bytes.size()) throw Error("the process that read it sent a damaged scene");
    }
};

}  // namespace

Bytes serialise(Imported imported) {
    Sender sender;
    Transfer{sender}(imported);
    return std::move(sender.bytes);
}

Imported deserialise(ByteView bytes) {
    Imported imported;
    Receiver receiver{bytes};
    Transfer{receiver}(imported);
    return imported;
}

}  // namespace packer
