#include "lib/recipe/seed_errors.h"

#include <algorithm>
#include <deque>
#include <glm/gtc/type_ptr.hpp>

#include "lib/recipe/rehearse.h"

namespace packer::recipe {
namespace {

// A decoded seed, with each vertex back where the source has it.
class ExactSeed {
public:
    explicit ExactSeed(const PackedSeed& seed)
        : mesh_(*seed.mesh()), primitives_(mesh_.primitives, mesh_.primitives + mesh_.primitive_count) {
        mesh_.primitives = primitives_.data();
        for (size_t index = 0; index < primitives_.size(); index++) {
            pk_primitive& primitive = primitives_[index];
            std::vector<glm::vec3>& positions = positions_.emplace_back();
            for (const Vec3& source : seed.sources[index])
                positions.emplace_back(source - glm::make_vec3(mesh_.origin));
            std::vector<pk_attribute>& attributes =
                attributes_.emplace_back(primitive.attributes, primitive.attributes + primitive.attribute_count);
            attributes.front().values = positions.data();
            primitive.attributes = attributes.data();
        }
    }

    const pk_mesh* mesh() const { return &mesh_; }

private:
    pk_mesh mesh_;
    std::vector<pk_primitive> primitives_;
    std::vector<std::vector<glm::vec3>> positions_;
    std::vector<std::vector<pk_attribute>> attributes_;
};

// The farthest that a corner is from its twin. Nothing if rounding has changed the faces, as by a weld.
std::optional<double> gap_between_twins(const Mesh& ours, const Mesh& theirs) {
    if (!std::ranges::equal(ours.primitives, theirs.primitives, {}, &Primitive::face_sizes, &Primitive::face_sizes))
        return std::nullopt;
    double gap = 0;
    for (size_t index = 0; index < ours.primitives.size(); index++) {
        const Primitive &own = ours.primitives[index], &twin = theirs.primitives[index];
        for (size_t corner = 0; corner < own.indices.size(); corner++)
            gap =
                std::max(gap, glm::distance(own.positions[own.indices[corner]], twin.positions[twin.indices[corner]]));
    }
    return gap;
}

double stretch_of_skin(const Scene& scene, int index) {
    if (index < 0) return 1;
    const std::vector<Mat4> world = world_matrices(scene.nodes);
    const Skin& skin = scene.skins[index];
    double stretch = 0;
    for (size_t joint = 0; joint < skin.joints.size(); joint++)
        stretch = std::max(stretch, largest_stretch(Mat3(world[skin.joints[joint]] * skin.inverse_binds[joint])));
    return stretch;
}

// What rounding the seeds of some steps does, in the mesh's own space.
template <class Counts>
SeedErrors errors_of(Linked linked, const Mesh& made, const Scene& scene, double step_limit, Counts counts) {
    SeedErrors own;
    std::deque<ExactSeed> exact;
    for (const auto& [step, seed] : linked.seeds) {
        if (!counts(*linked.steps[step].seed)) continue;
        own.asked = std::max(own.asked, seed.report.error_asked);
        own.reached = std::max(own.reached, seed.report.error_reached);
        linked.stand_ins[step] = exact.emplace_back(seed).mesh();
    }
    if (own.reached == 0) return own;
    const double gap = gap_between_twins(made, rehearse(linked, scene, step_limit).mesh).value_or(own.reached);
    return {own.asked * gap / own.reached, gap};
}

}  // namespace

void measure_seeds(const Linked& linked, const Mesh& made, const Scene& scene, double step_limit, SeedErrors& errors) {
    if (linked.seeds.empty()) return;
    const double stretch = stretch_of_skin(scene, linked.needs.skin);
    const auto is_free = [&](const auto& entry) { return linked.steps[entry.first].seed->is_free(); };
    const SeedErrors all = errors_of(linked, made, scene, step_limit, [](const Seed&) { return true; });
    const SeedErrors free = std::ranges::all_of(linked.seeds, is_free)
                                ? all
                                : errors_of(linked, made, scene, step_limit, std::mem_fn(&Seed::is_free));
    errors.asked = std::max(errors.asked, stretch * all.asked);
    errors.reached = std::max(errors.reached, stretch * all.reached);
    errors.of_free_seeds = std::max(errors.of_free_seeds, stretch * free.reached);
}

}  // namespace packer::recipe
