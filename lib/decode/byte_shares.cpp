#include "lib/decode/byte_shares.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "lib/decode/layout.h"
#include "lib/decode/profile.h"
#include "lib/decode/spending.h"
#include "lib/decode/stage_list.h"
#include "lib/pixels/image_files.h"

namespace packer {
namespace {

const char* topic_name(pk::Topic topic) {
    switch (topic) {
        using enum pk::Topic;
        case directory: return "directory";
        case names: return "names";
        case nodes: return "nodes";
        case skins: return "skins";
        case materials: return "materials";
        case images: return "image_list";
        case extras: return "extras";
        case item:
        case part:
        case joint:
        case header: return "header";
        case faces: return "faces";
        case positions: return "positions";
        case normals: return "normals";
        case tangents: return "tangents";
        case uvs: return "uvs";
        case colors: return "colors";
        case skin_weights: return "skin_weights";
        case morphs: return "morphs";
        case custom: return "custom";
        case rotation: return "rotation";
        case translation: return "translation";
        case scale: return "scale";
        case morph_weights: return "morph_weights";
        case visibility: return "visibility";
        case commands: return "commands";
    }
    return "unknown";
}

// A ByteShare before rounding.
struct Account {
    std::string kind, name;
    int index = -1;
    double bytes = 0;  // of a leaf
    std::vector<Account> children;
    std::map<std::pair<std::string, int>, size_t> places;  // of the children

    Account& child(const std::string& child_kind, int child_index = -1, const char* child_name = "") {
        const auto [place, is_new] = places.try_emplace({child_kind, child_index}, children.size());
        if (is_new) children.push_back({child_kind, child_name, child_index});
        return children[place->second];
    }

    double total() const {
        double sum = bytes;
        for (const Account& each : children) sum += each.total();
        return sum;
    }
};

// An item holds all up to the next item, and a part or a joint all up to the next of its kind.
void book_spending(const std::vector<Spending>& spending, const pk_scene& scene, Account& file) {
    constexpr const char* kinds[] = {"mesh", "clip", "recipe"};
    Account *item = &file.child("scene"), *holder = item;
    for (const auto& [topic, index, bytes] : spending) {
        if (topic == pk::Topic::item) {
            holder = item = &file.child(kinds[scene.items[index].kind], int(index), scene.items[index].name);
        } else if (topic == pk::Topic::part) {
            holder = &item->child("part", int(index));
        } else if (topic == pk::Topic::joint) {
            holder = &item->child("joint", int(index), index < scene.node_count ? scene.nodes[index].name : "");
        }
        if (bytes > 0) holder->child(topic_name(topic)).bytes += bytes;
    }
}

// Each child gets its bytes rounded down, and those with the largest remainders one more, so that they add up.
ByteShare apportion(const Account& account, size_t bytes) {
    std::vector<size_t> whole, order(account.children.size());
    std::vector<double> remainders;
    for (const Account& child : account.children) {
        const double exact = child.total();
        whole.push_back(size_t(exact));
        remainders.push_back(exact - std::floor(exact));
    }
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](size_t child) { return remainders[child]; });
    size_t given = std::accumulate(whole.begin(), whole.end(), size_t(0));
    if (!order.empty()) {
        for (size_t rank = 0; given < bytes; rank++, given++) whole[order[rank % order.size()]]++;
    }

    ByteShare share{account.kind, account.name, account.index, bytes};
    for (size_t child = 0; child < whole.size(); child++) {
        share.children.push_back(apportion(account.children[child], whole[child]));
    }
    return share;
}

ByteShare byte_tree(const LoadedFile& file, const SpendingMeter& meter, const std::vector<ListedCache>& caches) {
    const pk_scene& scene = file.scene();
    size_t framing = file.bytes().size();
    for (const BlockLayout& block : blocks_of(file.file())) framing -= block.payload.size();
    for (const pk_image& image : std::span(scene.images, scene.image_count)) framing -= image.size;
    for (const ListedCache& cache : caches) framing -= cache.bytes;
    Account root{"file"};
    root.child("container").bytes = double(framing);
    book_spending(meter.spending(file), scene, root);
    for (uint32_t index = 0; index < scene.image_count; index++) {
        root.child("image", int(index), scene.images[index].name).bytes = scene.images[index].size;
    }
    for (int index = 0; const ListedCache& cache : caches) root.child("cache", index++).bytes = double(cache.bytes);
    return apportion(root, file.bytes().size());
}

void sum_leaves(const ByteShare& share, std::vector<ByteShare>& sums) {
    for (const ByteShare& child : share.children) sum_leaves(child, sums);
    if (!share.children.empty() || share.bytes == 0) return;
    auto sum = std::ranges::find(sums, share.kind, &ByteShare::kind);
    if (sum == sums.end()) sum = sums.insert(sum, {share.kind});
    sum->bytes += share.bytes;
}

ListedImage list_image(const LoadedFile& file, uint32_t index) {
    const Image image = unpack_image(file, index);
    const ImageType type = image.stored_apart ? image_type(pk_describe_image(&file.file(), &file.scene(), index).format)
                                              : image_type(image.data);
    const ImageSize size = image_size(image.data).value_or(ImageSize());
    return {image.name, image.uri, image.item < 0 ? type.name : "recipe", image.data.size(),
            image.facts.width ? image.facts : ImageFacts{size.width, size.height}};
}

}  // namespace

Inspection inspect_pk(Bytes bytes) {
    SpendingMeter meter;
    const LoadedFile loaded(std::move(bytes), &meter);
    const pk_file& file = loaded.file();
    Inspection inspection{name_of(Profile(file.profile)), file.version, blocks_of(file).size(),
                          stage_names(stages_of(file)), file.need};
    for (uint32_t cache = 0, count = cache_count(loaded); cache < count; cache++)
        inspection.caches.push_back(list_cache(loaded, cache));
    for (const pk_item& item : std::span(loaded.scene().items, loaded.scene().item_count))
        inspection.item_names.emplace_back(item.name);
    inspection.tree = byte_tree(loaded, meter, inspection.caches);
    sum_leaves(inspection.tree, inspection.topics);
    std::ranges::stable_sort(inspection.topics, std::greater{}, &ByteShare::bytes);
    inspection.inputs = unpack_inputs(loaded.scene());
    for (uint32_t image = 0; image < loaded.scene().image_count; image++)
        inspection.images.push_back(list_image(loaded, image));
    return inspection;
}

std::string label_of(const ByteShare& share) {
    std::string label = share.kind;
    if (share.index >= 0) label += fmt::format(" {}", share.index);
    if (!share.name.empty()) label += fmt::format(" \"{}\"", share.name);
    return label;
}

}  // namespace packer
