#pragma once

#include <deque>

#include "formats/extras/glb/document/source.h"
#include "lib/container/scene_view.h"

namespace packer {

// A Scene as the runtime would have loaded it, for the runtime's writer of glTF. It points into the Scene. Cubic keys
// become many straight ones, and geometry caches are left out.
class AsLoaded {
public:
    explicit AsLoaded(const Scene& source);

    pk::glb::Source source() const;

private:
    struct Tracks : pk_clip {
        const pk_node* nodes;
        std::vector<Channel> channels;
    };

    template <class T>
    const T* keep(std::vector<T> values);
    pk_attribute view(const Attribute& attribute);
    pk_primitive view(const Primitive& primitive, const Vec3& origin);
    const pk_mesh* view(const Mesh& mesh);
    const pk_clip* view(const Clip& clip);

    std::vector<Item> headings_;
    SceneView view_;
    pk_file file_ = {};
    std::vector<pk_item> items_;
    std::vector<pk_node> nodes_;
    std::deque<Tracks> clips_;
    std::vector<std::shared_ptr<void>> arrays_;
};

}  // namespace packer
