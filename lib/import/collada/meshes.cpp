// What nodes show. All meshes are planned and counted before one is built, as a few instances can ask for many.
#include <algorithm>

#include "lib/import/collada/materials.h"
#include "lib/import/collada/morphs.h"
#include "lib/import/collada/rigs.h"

namespace packer::collada {
namespace {

// One instance of a geometry, with the controllers on the way to it.
struct Piece {
    Xml geometry, morph, skin;
    std::vector<int> materials;

    bool deforms() const { return morph || skin; }
    auto operator<=>(const Piece&) const = default;
};

// A mesh in a <node>. Its plain geometries are one mesh together, and each that deforms is one by itself.
struct MeshUse {
    Xml instance;
    std::vector<Piece> pieces;
};

class MeshReader {
public:
    MeshReader(Document& document, Layout& layout, Scene& scene)
        : document_(document),
          layout_(layout),
          scene_(scene),
          materials_(document, scene),
          rigs_(document, layout, scene) {
        find_loose_morphs();
    }

    void read() {
        for (const auto& [node, copies] : layout_.nodes) {
            for (const MeshUse& use : uses_in(node)) place(use, copies.places);
        }
        scene_.meshes.resize(meshes_.size());
        for (const auto& [pieces, place] : meshes_) {
            for (const Piece& piece : pieces) add_piece(piece, scene_.meshes[place]);
        }
        if (document_.source().options().cache) number_saved_vertices();
        const auto is_unread = [&](Xml element) { return !geometries_.contains(element); };
        if (const size_t unshown = std::ranges::count_if(document_.all("geometry"), is_unread)) {
            document_.source().not_stored(counted(unshown, "mesh", "meshes") + " that no node of the scene shows");
        }
    }

private:
    // Blender writes its shape keys as a <morph> that nothing refers to, and instances the geometry.
    void find_loose_morphs() {
        std::set<Xml> used;
        for (const auto& [node, copies] : layout_.nodes) {
            for (const Xml instance : node.children("instance_controller")) {
                used.insert(document_.find("controller", instance.attribute("url"), instance));
            }
        }
        for (const Xml controller : document_.all("controller")) {
            used.insert(document_.find("controller", controller["skin"].attribute("source"), controller));
        }
        for (const Xml controller : document_.all("controller")) {
            const Xml morph = controller["morph"];
            if (!morph || used.contains(controller)) continue;
            loose_morphs_.try_emplace(document_.find("geometry", morph.attribute("source"), morph), morph);
        }
    }

    // The way through a controller, and any that it rests on, to the geometry.
    Piece follow_controllers(Xml controller) {
        Piece piece;
        for (std::set<Xml> passed; controller;) {
            if (!passed.insert(controller).second) controller.fail("it rests on itself: the controllers form a cycle");
            controller.check(limits::depth, double(passed.size()));
            const Xml deformer = controller["skin"] ? controller["skin"] : controller.required("morph");
            Xml& slot = deformer.tag() == "skin" ? piece.skin : piece.morph;
            if (slot) {
                document_.source().not_stored("a mesh's second skin or morph");
            } else {
                slot = deformer;
            }
            const std::string_view url = deformer.attribute("source");
            controller =
                document_.find("geometry", url, deformer) ? Xml() : document_.find("controller", url, deformer);
            if (!controller) piece.geometry = document_.follow("geometry", deformer, "source");
        }
        return piece;
    }

    std::vector<MeshUse> uses_in(Xml node) {
        std::vector<MeshUse> uses(1);
        for (const Xml instance : node.children()) {
            Piece piece;
            if (instance.tag() == "instance_geometry") piece.geometry = document_.follow("geometry", instance);
            if (instance.tag() == "instance_controller") {
                const Xml controller = document_.follow("controller", instance);
                piece = cached(controlled_, controller, [&] { return follow_controllers(controller); });
            }
            if (!piece.geometry || geometry_of(piece.geometry).parts.empty()) continue;
            if (!piece.morph && loose_morphs_.contains(piece.geometry)) piece.morph = loose_morphs_[piece.geometry];
            const Geometry& geometry = geometry_of(piece.geometry);
            document_.reserve(instance, double(sizeof(Primitive)) * double(geometry.parts.size()));
            piece.materials = materials_.bind(instance, geometry);
            MeshUse& use = piece.deforms() ? uses.emplace_back() : uses.front();
            use.instance = instance;
            use.pieces.push_back(std::move(piece));
        }
        if (uses.front().pieces.empty()) uses.erase(uses.begin());
        return uses;
    }

    void place(const MeshUse& use, const std::vector<int>& nodes) {
        const int mesh = cached(meshes_, use.pieces, [&] {
            for (const Piece& piece : use.pieces) count(piece, use.instance);
            return int(meshes_.size());
        });
        const Piece& piece = use.pieces.front();
        for (const int node : nodes) {
            const int holder = scene_.nodes[node].mesh < 0 ? node : add_child(scene_, node, use.instance);
            const int skin = piece.skin ? rigs_.add_skin(skin_of(piece), use.instance, node) : -1;
            scene_.nodes[holder].mesh = mesh;
            scene_.nodes[holder].skin = skin;
            if (piece.morph) layout_.morphs[piece.morph].push_back(holder);
        }
    }

    void count(const Piece& piece, Xml instance) {
        const double targets = piece.morph ? double(morph_of(piece).targets.size()) : 0;
        const double links = piece.skin ? double(skin_of(piece).most_links) : 0;
        for (const Part& part : geometry_of(piece.geometry).parts) {
            const auto vertices = double(part.points.size()), attributes = double(part.primitive.attributes.size());
            instance.check(limits::vertices, vertices_ += vertices);
            instance.check(limits::corners, corners_ += double(part.primitive.indices.size()));
            document_.reserve(instance,
                              (sizeof(Vec3) * vertices + sizeof(Attribute)) * (1 + attributes + 2 * targets + links));
        }
    }

    void add_piece(const Piece& piece, Mesh& mesh) {
        const Geometry& geometry = geometry_of(piece.geometry);
        if (mesh.primitives.empty()) mesh.name = geometry.name;
        if (piece.morph) {
            for (const auto& [shape, weight] : morph_of(piece).targets) mesh.targets.push_back({shape->name, weight});
        }
        for (size_t part = 0; part < geometry.parts.size(); part++) {
            Primitive primitive = geometry.parts[part].primitive;
            primitive.material = piece.materials[part];
            if (piece.morph) add_morph_offsets(morph_of(piece), geometry, part, primitive);
            if (piece.skin) primitive = skinned(std::move(primitive), geometry.parts[part], skin_of(piece));
            mesh.primitives.push_back(std::move(primitive));
        }
    }

    // The rows of each geometry's <vertices>, mesh after mesh.
    void number_saved_vertices() {
        std::vector<const std::vector<Piece>*> in_order(meshes_.size());
        for (const auto& [pieces, place] : meshes_) in_order[place] = &pieces;
        SavedVertices& saved = document_.source().saved_vertices();
        for (size_t mesh = 0; mesh < in_order.size(); mesh++) {
            SavedVertices::Run run{saved.count};
            auto primitive = scene_.meshes[mesh].primitives.begin();
            for (const Piece& piece : *in_order[mesh]) {
                const Geometry& geometry = geometry_of(piece.geometry);
                for (const Part& part : geometry.parts) {
                    for (const uint32_t row : part.points)
                        primitive->cache_points.push_back(uint32_t(saved.count + row));
                    ++primitive;
                }
                saved.count += geometry.positions->rows;
                if (piece.skin) run.placement = skin_of(piece).bind_shape;
            }
            run.count = saved.count - run.first;
            saved.runs.push_back(run);
        }
    }

    const Geometry& geometry_of(Xml element) {
        return cached(geometries_, element, [&] { return read_geometry(document_, element); });
    }

    const Morph& morph_of(const Piece& piece) {
        const auto read_shape = [&](Xml element) -> const Geometry& { return geometry_of(element); };
        return cached(morphs_, piece.morph,
                      [&] { return read_morph(document_, piece.morph, geometry_of(piece.geometry), read_shape); });
    }

    const SkinWeights& skin_of(const Piece& piece) {
        return cached(skins_, piece.skin,
                      [&] { return read_skin(document_, piece.skin, geometry_of(piece.geometry).positions->rows); });
    }

    Document& document_;
    Layout& layout_;
    Scene& scene_;
    MaterialBinder materials_;
    RigBinder rigs_;
    std::map<Xml, Xml> loose_morphs_;  // by their geometries
    std::map<Xml, Piece> controlled_;
    std::map<Xml, Geometry> geometries_;
    std::map<Xml, Morph> morphs_;
    std::map<Xml, SkinWeights> skins_;
    std::map<std::vector<Piece>, int> meshes_;
    double vertices_ = 0, corners_ = 0;
};

}  // namespace

void add_meshes(Document& document, Layout& layout, Scene& scene) { MeshReader(document, layout, scene).read(); }

}  // namespace packer::collada
