// `animate` as morph targets: one for each key while there are enough, or else a few that all the keys mix.
#include <numeric>

#include "lib/base/notes.h"
#include "lib/recipe/bake/key_times.h"

namespace packer::baking {
namespace {

// Shapes at right angles to each other, by Gram and Schmidt's method: what those so far cannot make of a frame becomes
// the next. A wave needs two, however long it runs.
class SharedShapes {
public:
    SharedShapes(size_t most, double tolerance) : most_(most), tolerance_(tolerance) {}

    size_t size() const { return shapes_.size(); }

    // The weights of the shapes that add up to these offsets. None if that would take one shape too many.
    std::optional<std::vector<double>> mix(Offsets rest) {
        for (size_t i = 0; i < rest.size(); i++) rest[i] /= unit(i, rest);
        std::vector<double> weights;
        for (const Offsets& shape : shapes_) {
            const double weight = weights.emplace_back(dot(rest, shape));
            for (size_t i = 0; i < rest.size(); i++) rest[i] -= weight * shape[i];
        }
        if (std::ranges::all_of(rest, [](double value) { return std::abs(value) <= 1; })) return weights;
        if (shapes_.size() == most_) return std::nullopt;
        const double length = weights.emplace_back(std::sqrt(dot(rest, rest)));
        for (double& value : rest) value /= length;
        shapes_.push_back(std::move(rest));
        return weights;
    }

    // Adds the shapes as targets, at the size that brings the take's weights within -1 to 1.
    void move_to(Mesh& mesh, Take& take) {
        for (std::vector<double>& weights : take.weights) weights.resize(shapes_.size());
        for (size_t target = 0; target < shapes_.size(); target++) {
            double peak = 1;
            for (const std::vector<double>& weights : take.weights) peak = std::max(peak, std::abs(weights[target]));
            for (std::vector<double>& weights : take.weights) weights[target] /= peak;
            Offsets offsets = std::move(shapes_[target]);
            for (size_t i = 0; i < offsets.size(); i++) offsets[i] *= peak * unit(i, offsets);
            add_target(offsets, mesh);
        }
    }

private:
    static constexpr double normal_tolerance = 0.02;  // about a degree

    static double dot(const Offsets& a, const Offsets& b) {
        return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
    }

    // Shapes are in units of the error that each number may have.
    double unit(size_t index, const Offsets& offsets) const {
        return index < offsets.size() / 2 ? tolerance_ : normal_tolerance;
    }

    size_t most_;
    double tolerance_;
    std::vector<Offsets> shapes_;
};

Frame frame_at(const pk_recipe& recipe, double time, Allowance& allowance) {
    allowance.spend(steps_per_frame(recipe));
    Frame frame(frame_size(recipe));
    pk_animate_vertices(&recipe, float(time), frame.data(), normals_in(frame));
    return frame;
}

// It ends the take early where the targets, or the room for their weights, run out.
void mix_keys(const pk_recipe& recipe, double tolerance, Mesh& mesh, Take& take, Allowance& allowance) {
    constexpr size_t most_weights = 1 << 24;
    constexpr double steps_per_product = 0.25;
    SharedShapes shapes(most_targets(recipe), tolerance);
    for (const double time : take.times) {
        allowance.spend(double(shapes.size() * frame_size(recipe)) * steps_per_product);
        std::optional<std::vector<double>> weights = shapes.mix(offsets_of(frame_at(recipe, time, allowance), mesh));
        if (!weights || take.weights.size() * shapes.size() > most_weights) break;
        take.weights.push_back(std::move(*weights));
    }
    take.times.resize(take.weights.size());
    shapes.move_to(mesh, take);
    if (mesh.targets.empty()) add_target(Offsets(frame_size(recipe)), mesh);  // it never moves, but a channel needs one
}

}  // namespace

double least_animation_steps(const Subject& animated) {
    const pk_recipe& recipe = animated.recipe;
    const double frames = std::max(1.0, recipe.duration * frame_rate);
    const double targets = frames <= double(most_targets(recipe)) ? frames : 1;
    return least_steps_to_find_keys(recipe) + frames * steps_per_frame(recipe) +
           (frames + targets * double(frame_size(recipe))) * steps_to_store;
}

void bake_animation(const Subject& animated, Scene& scene, Allowance& allowance, Warnings& warnings) {
    const pk_recipe& recipe = animated.recipe;
    Mesh& mesh = scene.meshes[animated.mesh];
    const KeyTimes keys = find_key_times(recipe, allowance);
    Take take = {scene.clips.size(), keys.times};
    if (take.times.size() <= most_targets(recipe)) {
        for (const double time : take.times) add_frame(frame_at(recipe, time, allowance), mesh, take);
    } else {
        mix_keys(recipe, keys.tolerance, mesh, take, allowance);
    }
    allowance.spend(double(mesh.targets.size() * (frame_size(recipe) + take.times.size())) * steps_to_store);
    scene.clips.push_back({mesh.name.empty() ? "animate" : mesh.name});
    add_channels(take, animated.mesh, scene);

    if (keys.too_fast)
        note_once(warnings, "an `animate` changes faster than any keys can follow; it has 24 a second there");
    if (take.times.back() < recipe.duration) {
        warnings.push_back(
            fmt::format("morph targets can hold only the first {:.3g} of the {:.4g} seconds of an `animate`",
                        take.times.back(), recipe.duration));
    }
}

}  // namespace packer::baking
