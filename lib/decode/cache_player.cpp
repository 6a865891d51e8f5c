#include "lib/decode/cache_player.h"

#include <fmt/format.h>

#include <glm/gtc/type_ptr.hpp>
#include <set>

#include "formats/extras/cache/directory.h"
#include "formats/extras/cache/player.h"
#include "lib/base/error.h"
#include "lib/base/wording.h"

namespace packer {
namespace {

// Gives the node a mesh that no other shows, with room for `count` more targets. Returns how many it had.
size_t add_frame_targets(Scene& scene, uint32_t node, uint32_t count) {
    int& index = scene.nodes[node].mesh;
    if (std::ranges::count(scene.nodes, index, &Node::mesh) > 1) {
        Mesh copy = scene.meshes[index];
        scene.meshes.push_back(std::move(copy));
        index = int(scene.meshes.size()) - 1;
    }
    std::vector<MorphTarget>& targets = scene.meshes[index].targets;
    const size_t first = targets.size();
    for (uint32_t frame = 0; frame < count; frame++) targets.push_back({fmt::format("frame_{}", frame)});
    if (!scene.nodes[node].weights.empty()) scene.nodes[node].weights.resize(targets.size());
    return first;
}

void add_frame_offsets(const pk_cache_part& part, const CachePlayer::Vertices& frame, int target,
                       Primitive& primitive) {
    for (const auto& [semantic, values] : {std::pair(PK_POSITION, &frame.positions), {PK_NORMAL, &frame.normals}}) {
        const pk_attribute* rest = pk_find_attribute(part.primitive, semantic, 0, -1);
        if (!rest) continue;
        Attribute offsets{.semantic = Semantic(semantic), .width = 3, .target = target};
        offsets.values.reserve(3 * size_t(part.primitive->vertex_count));
        for (size_t vertex = 0; vertex < part.primitive->vertex_count; vertex++) {
            const Vec3 offset = Vec3((*values)[part.first_vertex + vertex]) -
                                Vec3(glm::make_vec3(static_cast<const float*>(rest->values) + 3 * vertex));
            if (!std::isfinite(offset.x + offset.y + offset.z))
                throw Error("the frames of a geometry cache are damaged");
            offsets.values.insert(offsets.values.end(), {offset.x, offset.y, offset.z});
        }
        primitive.attributes.push_back(std::move(offsets));
    }
}

void add_frame_weights(const CachePlayer& player, const pk_take& take, int node, size_t first_target, Clip& clip) {
    const size_t width = first_target + player.get().frame_count;
    Channel channel = {node, Property::weights, Interpolation(take.interpolation)};
    channel.values.resize(take.frame_count * width);
    for (uint32_t key = 0; key < take.frame_count; key++) {
        channel.times.push_back(pk_frame_time(&player.get(), take.first_frame + key));
        channel.values[key * width + first_target + take.first_frame + key] = 1;
    }
    if (!std::isfinite(channel.times.front() + channel.times.back()) || !std::ranges::is_sorted(channel.times))
        throw Error("the times of a geometry cache are damaged");
    std::erase_if(clip.channels,
                  [&](const Channel& other) { return other.node == node && other.property == Property::weights; });
    clip.channels.push_back(std::move(channel));
}

void add_cache(const pk_scene& stored, const CachePlayer& player, Scene& scene) {
    const uint32_t frame_count = player.get().frame_count;
    const size_t per_frame = 6 * size_t(player.get().vertex_count) + player.parts().size() * size_t(frame_count);
    require_decodable({size_t(std::min(double(sizeof(double) * per_frame) * frame_count, 1e18)), 0});

    std::vector<std::pair<Primitive*, size_t>> places;  // of each part, with its first new target
    for (const pk_cache_part& part : player.parts()) {
        const size_t own = size_t(part.primitive - stored.items[stored.nodes[part.node].item].mesh->primitives);
        const size_t first_target = own ? places.back().second : add_frame_targets(scene, part.node, frame_count);
        places.emplace_back(&scene.meshes[scene.nodes[part.node].mesh].primitives[own], first_target);
        for (const pk_take& take : player.takes()) {
            const auto clip = std::ranges::count(std::span(stored.items, take.clip), PK_CLIP, &pk_item::kind);
            if (own == 0 && take.frame_count)
                add_frame_weights(player, take, int(part.node), first_target, scene.clips[clip]);
        }
    }
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        const CachePlayer::Vertices vertices = player.read_frame(frame);
        for (size_t part = 0; part < places.size(); part++)
            add_frame_offsets(player.parts()[part], vertices, int(places[part].second + frame), *places[part].first);
    }
}

}  // namespace

CachePlayer::CachePlayer(const LoadedFile& file, uint32_t index)
    : need_(pk_player_need(&file.file(), &file.scene(), index)) {
    require_decodable(need_);
    memory_.reset(new uint8_t[need_.kept + need_.scratch]);
    const pk_memory memory = {memory_.get(), need_.kept + need_.scratch};
    if (pk_start_player(&file.file(), &file.scene(), index, &memory, &player_) != PK_OK)
        throw Error(fmt::format("its geometry cache {} is damaged", index));
}

CachePlayer::Vertices CachePlayer::read_frame(uint32_t frame) const {
    Vertices vertices = {std::vector<glm::vec3>(player_->vertex_count), std::vector<glm::vec3>(player_->vertex_count)};
    pk_read_frame(player_, frame, reinterpret_cast<float*>(vertices.positions.data()),
                  reinterpret_cast<float*>(vertices.normals.data()));
    return vertices;
}

uint32_t cache_count(const LoadedFile& file) { return pk_cache_count(&file.file(), &file.scene()); }

std::string ListedCache::coding() const {
    std::vector<std::string> bases;
    if (joints) bases.push_back(counted(joints, "joint"));
    if (modes) bases.push_back(counted(modes, "mode"));
    if (bases.empty()) return has_fields ? "predicted" : "still";
    return fmt::format("{}{}", fmt::join(bases, " and "), has_fields ? " with corrections" : "");
}

ListedCache list_cache(const LoadedFile& file, uint32_t index) {
    const CachePlayer player(file, index);
    const pk::cache::Settings& settings = static_cast<const pk::cache::Player&>(player.get()).frames.settings;
    ListedCache listed = {pk::cache::bytes_of_cache(file.file(), file.scene(), index).left(),
                          player.get().vertex_count,
                          player.get().frame_count,
                          settings.mode_count,
                          0,
                          settings.has_fields != 0,
                          player.kept_bytes()};
    std::set<int32_t> skins = {-1};
    for (const pk_cache_part& part : player.parts()) {
        if (listed.nodes.empty() || listed.nodes.back() != part.node) listed.nodes.push_back(part.node);
        const int32_t skin = file.scene().nodes[part.node].skin;
        if (skins.insert(skin).second) listed.joints += file.scene().skins[skin].joint_count;
    }
    for (const pk_take& take : player.takes()) listed.clips.push_back(take.clip);
    return listed;
}

Scene unpack_with_caches(const LoadedFile& file) {
    Scene scene = unpack(file);
    for (uint32_t index = 0; index < cache_count(file); index++) {
        const CachePlayer player(file, index);
        if (player.get().frame_count > 0) add_cache(file.scene(), player, scene);
    }
    return scene;
}

}  // namespace packer
