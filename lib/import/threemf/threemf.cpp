// 3MF, by the 3MF Consortium's core specification and its extensions for materials and for production.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "lib/base/text.h"
#include "lib/import/common/axes.h"
#include "lib/import/common/json.h"
#include "lib/import/common/readers.h"
#include "lib/import/common/unfold.h"
#include "lib/import/threemf/meshes.h"
#include "lib/scene/drop_unused.h"
#include "lib/scene/hierarchy.h"

namespace packer {
namespace threemf {
namespace {

// Twelve numbers: the three axes, and then the origin.
Mat4 read_transform(Xml reference, double scale) {
    const std::vector<std::string_view> words = words_of(reference.attribute("transform"));
    Mat4 matrix{1};
    if (words.empty()) return matrix;
    if (words.size() != 12) reference.fail("its transform has " + counted(words.size(), "number") + ", not 12");
    for (int entry = 0; entry < 12; entry++) {
        matrix[entry / 3][entry % 3] = reference.number_in(words[entry]) * (entry < 9 ? 1 : scale);
    }
    return matrix;
}

class BuildReader {
public:
    BuildReader(Package& package, Scene& scene) : package_(package), scene_(scene), palette_(package, scene) {}

    // Each <item> and <component> is a node.
    void read() {
        const std::vector<Xml> items = package_.root()["build"].children("item");
        if (items.empty()) package_.root().fail("it holds no model: its <build> has no <item>");
        const auto components_of = [&](Xml reference) { return content_of(package_.object(reference)).components; };
        const std::vector<UnfoldedNode> unfolded = unfold(items, components_of);
        std::map<Xml, Node> nodes;
        double name_bytes = 0;
        for (const auto& [reference, parent] : unfolded) {
            const auto [place, added] = nodes.try_emplace(reference);
            if (added) place->second = node_for(reference);
            reference.check(limits::decoded_size, name_bytes += double(place->second.name.size()));
        }
        for (const auto& [reference, parent] : unfolded) scene_.nodes.emplace_back(nodes[reference]).parent = parent;
        if (const size_t unshown = package_.mesh_count() - meshes_read_) {
            package_.source().not_stored(counted(unshown, "mesh", "meshes") + " that no item of the build shows");
        }
    }

private:
    struct Content {
        std::string name;
        std::vector<Xml> components;
        int mesh = -1;
    };

    // Every part's lengths are turned into the root model's unit.
    double scale_at(Xml element) const { return package_.unit_at(element) / package_.unit_at(package_.root()); }

    const Content& content_of(Xml object) {
        const auto [place, added] = contents_.try_emplace(object);
        Content& content = place->second;
        if (!added) return content;
        const std::string_view name = object.attribute("name");
        content.name = name.empty() ? "Object_" + std::to_string(object.count("id")) : to_utf8(name);
        content.components = object["components"].children("component");
        name_extensions_in(object);
        name_extensions_in(object["mesh"]);
        if (!object["mesh"]) return content;
        meshes_read_++;
        Mesh mesh{content.name, read_primitives(object, scale_at(object), palette_, package_.source())};
        if (mesh.primitives.empty()) return content;
        content.mesh = int(scene_.meshes.size());
        scene_.meshes.push_back(std::move(mesh));
        return content;
    }

    // Such as a beam lattice.
    void name_extensions_in(Xml element) const {
        constexpr std::string_view known[] = {"mesh", "components", "vertices", "triangles"};
        for (const Xml child : element.children()) {
            if (std::ranges::count(known, child.tag()) == 0)
                package_.source().not_stored("3MF's " + in_quotes(child.tag()));
        }
        if (!element.attribute("slicestackid").empty()) package_.source().not_stored("slices");
    }

    Node node_for(Xml reference) {
        const Content& content = content_of(package_.object(reference));
        Node node{.name = content.name, .mesh = content.mesh};
        set_local_matrix(node, read_transform(reference, scale_at(reference)));
        return node;
    }

    Package& package_;
    Scene& scene_;
    Palette palette_;
    std::map<Xml, Content> contents_;
    size_t meshes_read_ = 0;
};

void read_metadata(Package& package, Scene& scene) {
    for (const Xml entry : package.root().children("metadata")) {
        if (entry.text().empty()) continue;
        if (entry.attribute("name") == "Title") {
            scene.name = to_utf8(entry.text());
        } else if (entry.attribute("name") == "Copyright") {
            scene.gltf = stored_members({{"copyright", to_utf8(entry.text())}});
        } else {
            package.source().not_stored("metadata, but for the title and copyright");
        }
    }
}

}  // namespace
}  // namespace threemf

Scene read_3mf(Bytes bytes, Source& source) {
    threemf::Package package(std::move(bytes), source);
    Scene scene{.unit = 1};
    threemf::read_metadata(package, scene);
    threemf::BuildReader(package, scene).read();
    drop_unused_materials(scene);  // groups are read whole
    drop_unused_images(scene);
    change_file_axes(scene, Mat3(1), source.options().unit.value_or(package.unit_at(package.root())), source);
    return scene;
}

}  // namespace packer
