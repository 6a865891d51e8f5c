#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <utility>

#include "lib/import/fbx/materials.h"
#include "lib/import/fbx/parts.h"
#include "lib/scene/drop_unused.h"
#include "lib/scene/world_space.h"

namespace packer::fbx {
namespace {

const Object* geometry_of(const Object& model, Source& source) {
    const Object* geometry = model.first_part("Geometry");
    if (model.parts_of("Geometry").size() > 1) source.not_stored("further geometry of one model");
    if (!geometry || geometry->type() == "Mesh" || geometry->type() == "Line") return geometry;
    source.not_stored("NURBS and patches, but for their nodes");
    return nullptr;
}

// Models that show one geometry share a mesh, unless they differ in this.
struct Dress {
    std::vector<const Object*> materials;
    std::array<double, 16> geometric;
    int skinned_node;  // each skinned instance is bound on its own

    bool operator<(const Dress& other) const {
        return std::tie(materials, geometric, skinned_node) <
               std::tie(other.materials, other.geometric, other.skinned_node);
    }
};

double decoded_size_of(const Surface& surface) {
    size_t bytes = 0;
    for (const Primitive& primitive : surface.primitives) {
        bytes += primitive.positions.size() * sizeof(Vec3) + primitive.indices.size() * sizeof(uint32_t);
        for (const Attribute& attribute : primitive.attributes) bytes += attribute.values.size() * sizeof(double);
    }
    return double(bytes);
}

class MeshMaker {
public:
    MeshMaker(const Document& document, const ModelTree& tree, Scene& scene)
        : document_(document), tree_(tree), scene_(scene), materials_(document, scene) {}

    void add(const Object& geometry, std::span<const Model* const> models) {
        Surface surface = read_surface(geometry, document_);
        if (surface.primitives.empty()) return;
        std::vector<MorphTarget> targets;
        const std::vector<Bone> bones = add_skin(geometry, document_, surface);
        const std::vector<Slider> sliders = add_shapes(geometry, document_, surface, targets);
        const bool for_cache = document_.source().options().cache.has_value();
        const size_t first_point = for_cache ? number_control_points(surface) : 0;

        std::map<Dress, size_t> places;
        std::vector<const Model*> wearers;  // the first model in each dress
        for (const Model* model : models) {
            Dress dress{model->object->parts_of("Material"), {}, bones.empty() ? -1 : model->holder};
            std::ranges::copy_n(glm::value_ptr(checked_geometric(*model->object)), 16, dress.geometric.begin());
            const auto [place, added] = places.try_emplace(std::move(dress), wearers.size());
            if (added) wearers.push_back(model);
            scene_.nodes[model->holder].mesh = int(scene_.meshes.size() + place->second);
            if (!bones.empty()) add_skin_of(*model, bones);
            if (!sliders.empty()) sliders_[model->holder] = sliders;
        }
        document_.reserve(geometry.record, double(wearers.size() - 1) * decoded_size_of(surface));
        for (const Model* model : wearers) {
            Mesh mesh{.name = geometry.name.empty() ? model->object->name : geometry.name,
                      .targets = targets,
                      .extras = geometry.properties.extras()};
            mesh.primitives = model == wearers.back() ? std::move(surface.primitives) : surface.primitives;
            dress(mesh, *model->object, surface.uv_names);
            scene_.meshes.push_back(std::move(mesh));
            if (!for_cache) continue;
            document_.source().saved_vertices().runs.push_back(
                {first_point, surface.control_point_count, geometric_transform(*model->object)});
        }
    }

    const NodeSliders& sliders() const { return sliders_; }

private:
    // After those of earlier geometries. Returns the first number.
    size_t number_control_points(Surface& surface) const {
        size_t& count = document_.source().saved_vertices().count;
        for (size_t index = 0; index < surface.primitives.size(); index++) {
            for (const uint32_t point : surface.control_points[index])
                surface.primitives[index].cache_points.push_back(uint32_t(count + point));
        }
        return std::exchange(count, count + surface.control_point_count);
    }

    static Mat4 checked_geometric(const Object& model) {
        const Mat4 matrix = geometric_transform(model);
        for (const double value : std::span(glm::value_ptr(matrix), 16))
            model.record.check(limits::magnitude, std::abs(value));
        return matrix;
    }

    void dress(Mesh& mesh, const Object& model, std::span<const std::string> uv_names) {
        const std::vector<const Object*> materials = model.parts_of("Material");
        for (Primitive& primitive : mesh.primitives) {
            primitive = transformed(std::move(primitive), geometric_transform(model));
            const Object* material =
                materials.empty() ? nullptr
                                  : materials[size_t(primitive.material) < materials.size() ? primitive.material : 0];
            primitive.material = material ? materials_.place_of(*material, uv_names) : -1;
        }
    }

    void add_skin_of(const Model& model, std::span<const Bone> bones) {
        document_.reserve(model.object->record, double(bones.size() * sizeof(Bone)));
        Skin skin;
        for (const Bone& bone : bones) {
            const Model* joint = bone.model ? tree_.find(bone.model) : &model;
            if (!joint) bone.model->record.fail("it is a bone of a skin, but not in the scene");
            skin.joints.push_back(joint->scaled_node);
            skin.inverse_binds.push_back(bone.inverse_bind);
        }
        scene_.nodes[model.holder].skin = int(scene_.skins.size());
        scene_.skins.push_back(std::move(skin));
    }

    const Document& document_;
    const ModelTree& tree_;
    Scene& scene_;
    MaterialMaker materials_;
    NodeSliders sliders_;
};

}  // namespace

NodeSliders add_meshes(const Document& document, const ModelTree& tree, Scene& scene) {
    std::vector<const Object*> geometries;
    std::map<const Object*, std::vector<const Model*>> instances;
    double corners = 0, instanced_corners = 0;
    for (const Model& model : tree.models()) {
        const Object* geometry = geometry_of(*model.object, document.source());
        if (!geometry) continue;
        const auto count = double(corner_count(*geometry));
        if (!instances.contains(geometry)) {
            geometries.push_back(geometry);
            geometry->record.check(limits::corners, corners += count);
        }
        instances[geometry].push_back(&model);
        model.object->record.check(limits::instanced_corners, instanced_corners += count);
    }
    MeshMaker maker(document, tree, scene);
    for (const Object* geometry : geometries) maker.add(*geometry, instances[geometry]);
    drop_unused_images(scene);
    return maker.sliders();
}

}  // namespace packer::fbx
