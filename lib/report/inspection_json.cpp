#include "lib/report/inspection_json.h"

namespace packer {
namespace {

using InspectionJson = nlohmann::ordered_json;

InspectionJson share_json(const ByteShare& share, int depth) {
    InspectionJson json = {{"kind", share.kind}};
    if (share.index >= 0) json["index"] = share.index;
    if (!share.name.empty()) json["name"] = share.name;
    json["bytes"] = share.bytes;
    if (depth == 0) return json;
    for (const ByteShare& child : share.children) json["children"].push_back(share_json(child, depth - 1));
    return json;
}

InspectionJson listed_image_json(const ListedImage& image) {
    InspectionJson json = {{"name", image.name}, {"format", image.format}, {"bytes", image.bytes}};
    if (image.facts.width) json.update({{"width", image.facts.width}, {"height", image.facts.height}});
    if (image.facts.used_share > 0) json.update({{"error", image.facts.error}, {"used_share", image.facts.used_share}});
    if (!image.uri.empty()) json["uri"] = image.uri;
    return json;
}

InspectionJson listed_cache_json(const ListedCache& cache) {
    return {{"bytes", cache.bytes},   {"vertices", cache.vertices}, {"frames", cache.frames},
            {"nodes", cache.nodes},   {"clips", cache.clips},       {"coding", cache.coding()},
            {"joints", cache.joints}, {"modes", cache.modes},       {"player_memory", cache.player_memory}};
}

}  // namespace

InspectionJson inspection_json(const Inspection& inspection, int depth) {
    InspectionJson topics = InspectionJson::object();
    for (const ByteShare& topic : inspection.topics) topics[topic.kind] = topic.bytes;
    InspectionJson inputs = InspectionJson::array();
    for (const SceneInput& each : inspection.inputs) inputs.push_back({{"name", each.name}, {"items", each.items}});
    InspectionJson images = InspectionJson::array();
    for (const ListedImage& image : inspection.images) images.push_back(listed_image_json(image));
    InspectionJson caches = InspectionJson::array();
    for (const ListedCache& cache : inspection.caches) caches.push_back(listed_cache_json(cache));
    return {{"bytes", inspection.tree.bytes},
            {"profile", inspection.profile},
            {"version", inspection.version},
            {"blocks", inspection.blocks},
            {"stages", inspection.stages},
            {"memory", {{"kept", inspection.memory.kept}, {"scratch", inspection.memory.scratch}}},
            {"topics", topics},
            {"inputs", inputs},
            {"images", images},
            {"caches", caches},
            {"tree", share_json(inspection.tree, depth)}};
}

}  // namespace packer
