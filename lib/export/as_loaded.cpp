#include "lib/export/as_loaded.h"

#include <algorithm>
#include <cmath>

#include "lib/scene/sampling.h"

namespace packer {
namespace {

// Meshes, and then clips.
std::vector<Item> headings_of(const Scene& scene) {
    std::vector<Item> items;
    for (const Mesh& mesh : scene.meshes) {
        Item& item = items.emplace_back(Item{PK_MESH, mesh.name, mesh.extras, mesh.targets});
        for (const Primitive& primitive : mesh.primitives) item.variants.push_back(primitive.variants);
    }
    for (const Clip& clip : scene.clips) {
        Item& item = items.emplace_back(Item{PK_CLIP, clip.name, clip.extras});
        if (std::ranges::count(clip.channels, Property::visibility, &Channel::property) > 0)
            item.stages.add(pk::ClipStage::visibility);
    }
    return items;
}

// The centre of a mesh that is too far from the origin for floats; zero for any other mesh.
Vec3 origin_for(const Mesh& mesh) {
    Box box;
    bool are_floats = true;
    for (const Primitive& primitive : mesh.primitives) {
        for (const Vec3& position : primitive.positions) {
            box.add(position);
            are_floats = are_floats && Vec3(glm::vec3(position)) == position;
        }
    }
    const Vec3 centre = (box.low + box.high) / 2.0;
    return !are_floats && glm::length(centre) > box.longest_side() ? centre : Vec3(0);
}

Channel with_straight_keys(const Channel& cubic) {
    constexpr double rate = 120, least_pieces = 8, most_pieces = 256;  // between two keys
    Channel straight = {cubic.node, cubic.property, Interpolation::linear};
    const size_t width = cubic.width();
    for (size_t key = 0; key < cubic.times.size(); key++) {
        const double start = cubic.times[key], length = key + 1 < cubic.times.size() ? cubic.times[key + 1] - start : 0;
        const auto value = cubic.values.begin() + ptrdiff_t((3 * key + 1) * width);
        straight.times.push_back(start);
        straight.values.insert(straight.values.end(), value, value + ptrdiff_t(width));
        const int pieces = length > 0 ? int(std::clamp(std::ceil(length * rate), least_pieces, most_pieces)) : 0;
        for (int piece = 1; piece < pieces; piece++) {
            straight.times.push_back(start + length * piece / pieces);
            straight.values.resize(straight.values.size() + width);
            sample_channel(cubic, straight.times.back(), std::span(straight.values).last(width));
        }
    }
    return straight;
}

template <class T>
std::vector<T> converted(const std::vector<double>& values) {
    std::vector<T> result(values.size());
    std::ranges::transform(values, result.begin(), [](double value) { return T(value); });
    return result;
}

}  // namespace

AsLoaded::AsLoaded(const Scene& source)
    : headings_(headings_of(source)),
      view_(source, headings_, pk::Stages{}),
      items_(view_.scene.items, view_.scene.items + view_.scene.item_count),
      nodes_(view_.scene.nodes, view_.scene.nodes + view_.scene.node_count) {
    auto item = items_.begin();
    for (const Mesh& mesh : source.meshes) (item++)->mesh = view(mesh);
    for (const Clip& clip : source.clips) (item++)->clip = view(clip);
    view_.scene.items = items_.data();
    view_.scene.nodes = nodes_.data();
}

pk::glb::Source AsLoaded::source() const {
    const auto describe_track = [](const pk_clip* clip, uint32_t index) {
        const Channel& channel = static_cast<const Tracks*>(clip)->channels[index];
        return pk_track{uint32_t(channel.node), pk_property(channel.property), pk_interpolation(channel.interpolation),
                        uint32_t(channel.times.size()), uint32_t(channel.width())};
    };
    const auto read_keys = [](const pk_clip* clip, uint32_t index, float* times, float* values) {
        const Tracks& tracks = *static_cast<const Tracks*>(clip);
        const Channel& channel = tracks.channels[index];
        std::ranges::copy(converted<float>(channel.times), times);
        const float* fine = tracks.nodes[channel.node].fine_translation;
        for (size_t i = 0; i < channel.values.size(); i++)
            values[i] = float(channel.values[i] - (channel.property == Property::translation ? fine[i % 3] : 0));
    };
    return {file_, view_.scene, {.sparse_clips = 1}, describe_track, read_keys};
}

template <class T>
const T* AsLoaded::keep(std::vector<T> values) {
    const auto kept = std::make_shared<std::vector<T>>(std::move(values));
    arrays_.push_back(kept);
    return kept->data();
}

pk_attribute AsLoaded::view(const Attribute& attribute) {
    const auto all_within = [&](double low, double high) {
        return std::ranges::all_of(attribute.values, [&](double value) { return value >= low && value <= high; });
    };
    const bool is_whole = attribute.integer || attribute.semantic == Semantic::joints;
    const pk_type type = is_whole && all_within(0, UINT32_MAX)          ? PK_UINT32
                         : is_whole && all_within(INT32_MIN, INT32_MAX) ? PK_INT32
                                                                        : PK_FLOAT;
    pk_attribute result = {
        nullptr,       attribute.name.c_str(), pk_semantic(attribute.semantic), type, attribute.width,
        attribute.set, attribute.target};
    if (type == PK_UINT32) result.values = keep(converted<uint32_t>(attribute.values));
    if (type == PK_INT32) result.values = keep(converted<int32_t>(attribute.values));
    if (type == PK_FLOAT) result.values = keep(converted<float>(attribute.values));
    return result;
}

pk_primitive AsLoaded::view(const Primitive& primitive, const Vec3& origin) {
    std::vector<glm::vec3> positions;
    positions.reserve(primitive.positions.size());
    for (const Vec3& position : primitive.positions) positions.emplace_back(position - origin);
    std::vector<pk_attribute> attributes = {{keep(std::move(positions)), "", PK_POSITION, PK_FLOAT, 3, 0, -1}};
    for (const Attribute& attribute : primitive.attributes) attributes.push_back(view(attribute));
    const std::vector<uint32_t>& sizes = primitive.face_sizes;
    const bool are_alike = !sizes.empty() && size_t(std::ranges::count(sizes, sizes.front())) == sizes.size();
    return {keep(std::move(attributes)),
            primitive.indices.data(),
            are_alike ? nullptr : sizes.data(),
            primitive.group.c_str(),
            primitive.extras.c_str(),
            uint32_t(primitive.attributes.size() + 1),
            uint32_t(primitive.positions.size()),
            uint32_t(primitive.indices.size()),
            uint32_t(sizes.size()),
            are_alike ? sizes.front() : 0,
            primitive.material};
}

const pk_mesh* AsLoaded::view(const Mesh& mesh) {
    const Vec3 origin = origin_for(mesh);
    std::vector<pk_primitive> primitives;
    primitives.reserve(mesh.primitives.size());
    for (const Primitive& primitive : mesh.primitives) primitives.push_back(view(primitive, origin));
    return keep<pk_mesh>(
        {{{origin.x, origin.y, origin.z}, keep(std::move(primitives)), uint32_t(mesh.primitives.size())}});
}

const pk_clip* AsLoaded::view(const Clip& clip) {
    Tracks& tracks = clips_.emplace_back(Tracks{{float(clip.start()), float(clip.end()), 0}, nodes_.data()});
    for (const Channel& channel : clip.channels) {
        if (channel.property == Property::vertices) continue;
        pk_node& node = nodes_[channel.node];
        if (channel.property == Property::weights && !node.weights) node.weight_count = uint32_t(channel.width());
        tracks.channels.push_back(channel.interpolation == Interpolation::cubic ? with_straight_keys(channel)
                                                                                : channel);
    }
    tracks.track_count = uint32_t(tracks.channels.size());
    return &tracks;
}

}  // namespace packer
