// A block learns nothing from those before it, so a cut costs bytes: a few hundred to learn the models again, or a
// whole mesh that would have been a copy. Only writing tells which.
#include "lib/container/blocks.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "lib/base/parallel.h"

namespace packer {
namespace {

constexpr double most_growth = 0.01;
constexpr double block_header_bytes = 5;

// A file gets a part for each of so many bytes: a cut between long clips costs a few hundred, so more would not fit.
constexpr double bytes_per_part = 12'000;

// More than this many blocks would cost bytes for threads that few players have.
constexpr double most_parts = 8;

// Each try writes the file again.
constexpr int most_tries = 3;

// Among so many items, one cut costs about as much as another.
constexpr size_t many_items = 1000;

// What runs of items cost, as they were first written.
class ItemSums {
public:
    explicit ItemSums(const std::vector<WrittenBlock>& written) {
        for (const WrittenBlock& block : written) {
            for (const ItemCost& item : block.items)
                before_.push_back({before_.back().bytes + item.bytes, before_.back().work + item.work});
        }
    }

    double bytes(size_t first, size_t end) const { return before_[end].bytes - before_[first].bytes; }
    double work(size_t first, size_t end) const { return before_[end].work - before_[first].work; }

private:
    std::vector<ItemCost> before_ = {{}};
};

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

// Divides the blocks into parts of about `part_work`, as evenly as their items allow. Meshes and clips are parted
// first, since they have little to learn from each other.
Cuts even_cuts(const std::vector<Item>& items, const ItemSums& sums, const Cuts& required, double part_work) {
    std::set<size_t> cuts(required.begin(), required.end());
    const auto add = [&](size_t cut) {
        const auto after = cuts.upper_bound(cut);
        if (std::min(sums.work(*std::prev(after), cut), sums.work(cut, *after)) >= part_work / 4) cuts.insert(cut);
    };
    const auto first_clip = std::ranges::find(items, PK_CLIP, &Item::kind);
    if (first_clip != items.end()) add(size_t(first_clip - items.begin()));

    const std::vector<size_t> possible = possible_cuts(items);
    const Cuts runs(cuts.begin(), cuts.end());
    for (size_t run = 0; run + 1 < runs.size(); run++) {
        const double work = sums.work(runs[run], runs[run + 1]);
        const int parts = int(std::lround(work / part_work));
        for (int part = 1; part < parts; part++) {
            const auto miss = [&](size_t cut) { return std::abs(sums.work(runs[run], cut) - work * part / parts); };
            add(std::ranges::min(possible, {}, miss));
        }
    }
    return {cuts.begin(), cuts.end()};
}

// Whether at least a tenth of the work is outside the largest block.
bool threads_help(const Cuts& cuts, const ItemSums& sums) {
    double largest = 0;
    for (size_t block = 0; block + 1 < cuts.size(); block++)
        largest = std::max(largest, sums.work(cuts[block], cuts[block + 1]));
    return largest < 0.9 * sums.work(0, cuts.back());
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

// Leaves out cuts that together cost `excess` bytes, or all that are not required. A cut costs the growth of the block
// that it starts, and is worth the product of the work on its two sides, which is most for large and even ones.
Cuts without_dearest(Cuts cuts, const std::vector<WrittenBlock>& blocks, double excess, const Cuts& required,
                     const ItemSums& sums) {
    std::map<size_t, double> costs;
    for (size_t block = 1; block < blocks.size(); block++) {
        if (!std::ranges::binary_search(required, cuts[block]))
            costs[cuts[block]] = size_of(blocks[block]) - sums.bytes(cuts[block], cuts[block + 1]);
    }
    const auto price = [&](const std::pair<const size_t, double>& cost) {
        const auto cut = std::ranges::find(cuts, cost.first);
        return cost.second / (sums.work(cut[-1], *cut) * sums.work(*cut, cut[1]));
    };
    while (excess > 0 && !costs.empty()) {
        const auto dearest = std::ranges::max_element(costs, {}, price);
        excess -= dearest->second;
        std::erase(cuts, dearest->first);
        costs.erase(dearest);
    }
    return cuts;
}

// How many parts fit `spare` bytes, to judge by the last block of `cuts` alone. That saves a try of the whole file.
double affordable_parts(const BlockWriter& write, const Cuts& cuts, const ItemSums& sums, double spare) {
    constexpr double margin = 1.5;  // longer blocks go on learning for longer
    const size_t last = cuts.size() - 2;
    const double cost = size_of(write(cuts, last)) - sums.bytes(cuts[last], cuts.back());
    return 1 + std::max(1.0, std::floor(spare / std::max(1.0, margin * cost)));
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
    const ItemSums sums(written);
    const double parts = std::min(std::floor(sums.bytes(0, items.size()) / bytes_per_part), most_parts);
    if (parts < 2) return;
    const double allowed = size_of(written) * (1 + most_growth);
    const auto cuts_into = [&](double count) {
        Cuts even = even_cuts(items, sums, cuts, sums.work(0, items.size()) / count);
        even.insert(even.begin(), 0);  // the scene is apart, because no other block can start until its own has loaded
        return even;
    };
    Cuts tried = cuts_into(parts);
    if (items.size() >= many_items && threads_help(tried, sums))
        tried = cuts_into(std::min(parts, affordable_parts(write, tried, sums, allowed - size_of(written))));

    Cuts last_cuts = cuts;
    std::vector<WrittenBlock> last = written;
    for (int tries = 0; tries < most_tries && tried != last_cuts && threads_help(tried, sums); tries++) {
        last = rewrite(write, tried, last_cuts, last);
        last_cuts = tried;
        if (size_of(last) <= allowed) {
            cuts = std::move(tried);
            written = std::move(last);
            return;
        }
        tried = without_dearest(tried, last, size_of(last) - allowed, cuts, sums);
    }
}

}  // namespace packer
