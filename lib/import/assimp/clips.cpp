#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <set>

#include "lib/base/error.h"
#include "lib/import/assimp/parts.h"
#include "lib/import/common/input_limits.h"
#include "lib/scene/hierarchy.h"
#include "lib/scene/sampling.h"

namespace packer::assimp {
namespace {

// Translation, rotation and scale, in the order of Property. Any of them may have no keys.
struct NodeKeys {
    std::array<Channel, 3> channels = {{{0, Property::translation}, {0, Property::rotation}, {0, Property::scale}}};

    void add_key(double time, const Transform& transform) {
        add_key(Property::translation, time, transform.translation);
        add_key(time, transform.rotation);
        add_key(Property::scale, time, transform.scale);
    }
    void add_key(Property property, double time, const Vec3& value) {
        add_row(property, time, {value.x, value.y, value.z});
    }
    void add_key(double time, const Quat& value) {
        add_row(Property::rotation, time, {value.x, value.y, value.z, value.w});
    }

    Transform at(double time, Transform transform) const {
        const auto sample = [&](Property property, std::span<double> row) {
            const Channel& channel = channels[size_t(property)];
            if (!channel.times.empty()) sample_channel(channel, time, row);
        };
        double turn[] = {transform.rotation.x, transform.rotation.y, transform.rotation.z, transform.rotation.w};
        sample(Property::translation, {glm::value_ptr(transform.translation), 3});
        sample(Property::rotation, turn);
        sample(Property::scale, {glm::value_ptr(transform.scale), 3});
        transform.rotation = {turn[3], turn[0], turn[1], turn[2]};
        return transform;
    }

private:
    void add_row(Property property, double time, std::initializer_list<double> row) {
        channels[size_t(property)].times.push_back(time);
        channels[size_t(property)].values.insert(channels[size_t(property)].values.end(), row);
    }
};

using KeysByName = std::map<std::string, NodeKeys>;

template <class Key>
std::vector<Key> by_time(const Key* keys, unsigned count) {
    std::vector<Key> sorted(keys, keys + count);
    std::ranges::stable_sort(sorted, {}, &Key::mTime);
    return sorted;
}

NodeKeys motion_of(const aiNodeAnim& input, double rate) {
    NodeKeys motion;
    for (const auto& key : by_time(input.mPositionKeys, input.mNumPositionKeys)) {
        motion.add_key(Property::translation, key.mTime / rate, vector_from(key.mValue));
    }
    for (const auto& key : by_time(input.mRotationKeys, input.mNumRotationKeys)) {
        motion.add_key(key.mTime / rate, Quat(key.mValue.w, key.mValue.x, key.mValue.y, key.mValue.z));
    }
    for (const auto& key : by_time(input.mScalingKeys, input.mNumScalingKeys)) {
        motion.add_key(Property::scale, key.mTime / rate, vector_from(key.mValue));
    }
    return motion;
}

void add_times(const NodeKeys& motion, std::set<double>& times) {
    for (const Channel& channel : motion.channels) times.insert(channel.times.begin(), channel.times.end());
}

Mat4 helper_matrix(const NodeChain& chain, std::string_view kind) {
    const auto found =
        std::ranges::find(chain.helpers, kind, [](const aiNode* helper) { return helper_kind(*helper); });
    return found == chain.helpers.end() ? Mat4(1) : local_matrix(**found);
}

// An FBX transform is  T Roffset Rpivot Rpre R Rpost⁻¹ Rpivot⁻¹ Soffset Spivot S Spivot⁻¹.
// Assimp's keys on the node itself hold only T, Rpre R Rpost⁻¹ and S. This puts in the rest.
NodeKeys with_pivots(const NodeKeys& keys, const NodeChain& chain) {
    const auto shift = [&](std::string_view kind) { return Vec3(helper_matrix(chain, kind)[3]); };
    const Vec3 before = shift("RotationOffset") + shift("RotationPivot"), scaling_pivot = shift("ScalingPivot");
    const Vec3 between = shift("ScalingOffset") + scaling_pivot - shift("RotationPivot");
    std::set<double> times;
    add_times(keys, times);
    if (between != Vec3(0) || scaling_pivot != Vec3(0)) fill_gaps(times);
    NodeKeys motion;
    for (const double time : times) {
        Transform pose = keys.at(time, {});
        pose.translation += before + pose.rotation * (between - pose.scale * scaling_pivot);
        motion.add_key(time, pose);
    }
    return motion;
}

// Where a pivot itself moves, Assimp animates the helpers. This multiplies them out at each key.
NodeKeys with_moving_helpers(const KeysByName& motions, const NodeChain& chain) {
    std::set<double> times;
    for (const auto& [name, motion] : motions) add_times(motion, times);
    fill_gaps(times);
    NodeKeys motion;
    for (const double time : times) {
        Mat4 matrix{1};
        for (const aiNode* helper : chain.helpers) {
            const auto found = motions.find(text_from(helper->mName));
            matrix *= found == motions.end() ? local_matrix(*helper) : to_matrix(found->second.at(time, {}));
        }
        motion.add_key(time, nearest_transform(matrix));
    }
    return motion;
}

void add_node_channels(Conversion& conversion, const aiAnimation& input, double rate, Clip& clip) {
    std::map<int, KeysByName> motions_by_node;
    for (const aiNodeAnim* keys : std::span(input.mChannels, input.mNumChannels)) {
        const std::string name = text_from(keys->mNodeName);
        if (const int node = conversion.find_node(name); node >= 0) {
            motions_by_node[node][name] = motion_of(*keys, rate);
        } else {
            conversion.source.not_stored("animation of other things than nodes");
        }
    }
    for (auto& [node, motions] : motions_by_node) {
        const NodeChain& chain = conversion.chains[node];
        const auto own = motions.find(conversion.scene.nodes[node].name);
        NodeKeys motion = own == motions.end()    ? with_moving_helpers(motions, chain)
                          : chain.helpers.empty() ? std::move(own->second)
                                                  : with_pivots(own->second, chain);
        for (Channel& channel : motion.channels) {
            channel.node = node;
            if (!channel.times.empty()) clip.channels.push_back(std::move(channel));
        }
    }
}

// The name is that of a node, in FBX with "*" and a number after it, or else that of a mesh.
int morphed_node(const Conversion& conversion, const std::string& name) {
    const Scene& scene = conversion.scene;
    for (const int node : {conversion.find_node(name), conversion.find_node(name.substr(0, name.rfind('*')))}) {
        if (node >= 0 && weight_count(scene, scene.nodes[node]) > 0) return node;
    }
    const auto found = std::ranges::find_if(scene.nodes, [&](const Node& node) {
        return weight_count(scene, node) > 0 && scene.meshes[node.mesh].name == name;
    });
    return found == scene.nodes.end() ? -1 : int(found - scene.nodes.begin());
}

// A key lists only the targets that have a key at that time, so each target is a curve of its own.
Channel weights_channel(const aiMeshMorphAnim& input, double rate, int node, size_t width) {
    Channel channel{node, Property::weights};
    std::vector<Channel> curves(width, channel);
    for (const aiMeshMorphKey& key : std::span(input.mKeys, input.mNumKeys)) {
        channel.times.push_back(key.mTime / rate);
        for (unsigned entry = 0; entry < key.mNumValuesAndWeights; entry++) {
            if (key.mValues[entry] >= width) continue;
            curves[key.mValues[entry]].times.push_back(channel.times.back());
            curves[key.mValues[entry]].values.push_back(key.mWeights[entry]);
        }
    }
    if (!limits::decoded_size.allows(double(channel.times.size() * width * sizeof(double)))) {
        throw Error(limits::decoded_size.cause());
    }
    for (const double time : channel.times) {
        for (const Channel& curve : curves) {
            double& weight = channel.values.emplace_back();
            if (!curve.times.empty()) sample_channel(curve, time, {&weight, 1});
        }
    }
    return channel;
}

void add_weight_channels(Conversion& conversion, const aiAnimation& input, double rate, Clip& clip) {
    std::set<int> done;
    for (const aiMeshMorphAnim* keys : std::span(input.mMorphMeshChannels, input.mNumMorphMeshChannels)) {
        const int node = morphed_node(conversion, text_from(keys->mName));
        if (node < 0 || keys->mNumKeys == 0 || !done.insert(node).second) {
            conversion.source.not_stored("morph animation that belongs to no mesh");
            continue;
        }
        clip.channels.push_back(
            weights_channel(*keys, rate, node, weight_count(conversion.scene, conversion.scene.nodes[node])));
    }
    if (input.mNumMeshChannels > 0) conversion.source.not_stored("animation that swaps meshes");
}

// glTF has no negative times.
void start_no_earlier_than_zero(Clip& clip, Source& source) {
    const double start = clip.start();
    if (start >= 0) return;
    source.warn("clip " + in_quotes(clip.name) + " begins before 0 s, and is moved to begin there");
    for (Channel& channel : clip.channels) {
        for (double& time : channel.times) time -= start;
    }
}

}  // namespace

void convert_clips(Conversion& conversion) {
    constexpr double usual_rate = 25;  // what Assimp's documentation takes where a file gives none
    for (const aiAnimation* input : std::span(conversion.input.mAnimations, conversion.input.mNumAnimations)) {
        const double rate = input->mTicksPerSecond > 0 ? input->mTicksPerSecond : usual_rate;
        Clip clip{.name = text_from(input->mName)};
        add_node_channels(conversion, *input, rate, clip);
        add_weight_channels(conversion, *input, rate, clip);
        start_no_earlier_than_zero(clip, conversion.source);
        if (!clip.channels.empty()) conversion.scene.clips.push_back(std::move(clip));
    }
    if (drop_animated_shear(conversion.scene)) conversion.source.not_stored("the shear of animated nodes");
}

}  // namespace packer::assimp
