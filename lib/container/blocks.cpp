// A block learns nothing from those before it, so a cut costs bytes: a few hundred to learn the models again, or a
// whole mesh that would have been a copy. Only writing tells which. An item's bytes stand for its time to load.
#include "lib/container/blocks.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "lib/base/parallel.h"

namespace packer {
namespace {

constexpr double most_growth = 0.01;
constexpr double block_header_bytes = 5;

// A block of fewer bytes could seldom pay for its cut. Measured on dense meshes and motion capture.
constexpr double least_block_bytes = 12'000;

// More than this many blocks would cost bytes for threads that few players have.
constexpr double most_parts = 8;

// Each try writes the file again.
constexpr int most_tries = 3;

// For each item, the bytes of all before it; and last, of them all.
std::vector<double> item_offsets(const std::vector<WrittenBlock>& written) {
    std::vector<double> offsets = {0};
    for (const WrittenBlock& block : written) {
        for (const double bytes : block.item_bytes) offsets.push_back(offsets.back() + bytes);
    }
    return offsets;
}

double size_of(const WrittenBlock& block) { return double(block.payload.size()) + block_header_bytes; }

double size_of(const std::vector<WrittenBlock>& blocks) {
    return std::accumulate(blocks.begin(), blocks.end(), 0.0,
                           [](double sum, const WrittenBlock& block) { return sum + size_of(block); });
}

// The items that could start a block, as nothing from them on refers to one before.
std::vector<size_t> possible_cuts(const std::vector<Item>& items) {
    std::vector<size_t> possible;
    for (size_t index = items.size(), earliest = index; index-- > 0;) {
        earliest = std::min(earliest, index - items[index].reach);
        if (earliest == index) possible.push_back(index);
    }
    return possible;
}

// Divides each block of `required` as evenly as its items allow, into parts of about `part_bytes`.
std::set<size_t> even_cuts(const std::vector<Item>& items, const std::vector<double>& offsets, const Cuts& required,
                           double part_bytes) {
    const std::vector<size_t> possible = possible_cuts(items);
    std::set<size_t> added;
    for (size_t block = 0; block + 1 < required.size(); block++) {
        double start = offsets[required[block]];
        const double first = start, end = offsets[required[block + 1]];
        const int parts = int(std::lround((end - first) / part_bytes));
        for (int part = 1; part < parts; part++) {
            const double ideal = first + (end - first) * part / parts;
            const size_t cut =
                std::ranges::min(possible, {}, [&](size_t index) { return std::abs(offsets[index] - ideal); });
            if (std::min(offsets[cut] - start, end - offsets[cut]) < least_block_bytes / 2) continue;
            added.insert(cut);
            start = offsets[cut];
        }
    }
    return added;
}

// The scene gets a block of its own, because no other can start until that one has loaded.
Cuts with_scene_apart(const Cuts& required, std::set<size_t> added) {
    added.insert(required.begin(), required.end());
    Cuts cuts = {0};
    cuts.insert(cuts.end(), added.begin(), added.end());
    return cuts;
}

// Whether at least a tenth of the items' bytes are outside the largest block.
bool threads_help(const Cuts& cuts, const std::vector<double>& offsets) {
    double largest = 0;
    for (size_t block = 0; block + 1 < cuts.size(); block++)
        largest = std::max(largest, offsets[cuts[block + 1]] - offsets[cuts[block]]);
    return largest < 0.9 * offsets.back();
}

// Takes over the blocks that stay as they are. The scene lists all cuts, so it is always written again.
std::vector<WrittenBlock> rewrite(const BlockWriter& write, const Cuts& cuts, const Cuts& old_cuts,
                                  const std::vector<WrittenBlock>& old) {
    std::vector<WrittenBlock> blocks(cuts.size() - 1);
    parallel_for(blocks.size(), [&](size_t block) {
        const size_t same =
            size_t(std::lower_bound(old_cuts.begin() + 1, old_cuts.end(), cuts[block]) - old_cuts.begin());
        const bool stays = block > 0 && old_cuts[same] == cuts[block] && old_cuts[same + 1] == cuts[block + 1];
        blocks[block] = stays ? old[same] : write(cuts, block);
    });
    return blocks;
}

// Takes the dearest cuts out of `added` until they have cost `excess` bytes. A cut is charged with the growth of the
// block that it starts.
void drop_dearest(std::set<size_t>& added, double excess, const Cuts& cuts, const std::vector<WrittenBlock>& blocks,
                  const std::vector<double>& offsets) {
    std::set<std::pair<double, size_t>, std::greater<>> costs;
    for (size_t block = 1; block < blocks.size(); block++) {
        if (added.contains(cuts[block]))
            costs.emplace(size_of(blocks[block]) - (offsets[cuts[block + 1]] - offsets[cuts[block]]), cuts[block]);
    }
    for (const auto& [cost, cut] : costs) {
        if (excess <= 0) break;
        added.erase(cut);
        excess -= cost;
    }
}

}  // namespace

Cuts required_cuts(const std::vector<Item>& items, const Encoding& encoding) {
    Cuts cuts = {0};
    for (size_t index = 0; index < items.size(); index++) {
        // An only item shares the scene's block, as nothing is gained by loading it apart.
        const bool apart =
            encoding.profile == Profile::fast ? items.size() > 1 : items[index].starts_block && index > 0;
        if (apart && encoding.allowed.has(pk::SceneStage::blocks)) cuts.push_back(index);
    }
    cuts.push_back(items.size());
    return cuts;
}

void cut_for_threads(const std::vector<Item>& items, const BlockWriter& write, Cuts& cuts,
                     std::vector<WrittenBlock>& written) {
    const std::vector<double> offsets = item_offsets(written);
    if (offsets.back() < 2 * least_block_bytes) return;
    const double allowed = size_of(written) * (1 + most_growth);
    std::set<size_t> added = even_cuts(items, offsets, cuts, std::max(least_block_bytes, offsets.back() / most_parts));

    Cuts last_cuts = cuts;
    std::vector<WrittenBlock> last = written;
    for (int tries = 0; tries < most_tries; tries++) {
        const Cuts tried = with_scene_apart(cuts, added);
        if (tried == last_cuts || !threads_help(tried, offsets)) return;
        last = rewrite(write, tried, last_cuts, last);
        last_cuts = tried;
        if (size_of(last) <= allowed) {
            cuts = tried;
            written = std::move(last);
            return;
        }
        drop_dearest(added, size_of(last) - allowed, tried, last, offsets);
    }
}

}  // namespace packer
