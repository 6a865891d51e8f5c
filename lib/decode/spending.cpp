#include "lib/decode/spending.h"

#include <algorithm>
#include <cmath>

#include "lib/decode/layout.h"

namespace packer {

SpendingMeter::SpendingMeter() : pk_meter{} {
    account = [](pk_meter* meter, pk::Topic topic, uint32_t index, size_t bytes, uint32_t range) {
        static_cast<SpendingMeter*>(meter)->marks_.push_back({topic, index, double(bytes) - std::log2(range) / 8});
    };
}

// The last mark of a block only tells where it ends.
void SpendingMeter::share_out(std::span<const Mark> marks, size_t payload, std::vector<Spending>& spending) {
    const double read = marks.back().position;
    if (read <= 0) {
        spending.push_back({marks.front().topic, marks.front().index, double(payload)});
        return;
    }
    for (size_t mark = 0; mark + 1 < marks.size(); mark++) {
        const double start = mark == 0 ? 0 : marks[mark].position;
        const double share = std::max(marks[mark + 1].position - start, 0.0) / read;
        spending.push_back({marks[mark].topic, marks[mark].index, share * double(payload)});
    }
}

std::vector<Spending> SpendingMeter::spending(const LoadedFile& file) const {
    std::vector<Spending> result;
    auto first = marks_.begin();
    for (const BlockLayout& block : blocks_of(file.file())) {
        const auto end = std::find_if(first, marks_.end(), [&](const Mark& mark) {
            return mark.topic == pk::Topic::item && file.scene().items[mark.index].block != block.start;
        });
        if (first != end) share_out({first, end}, block.payload.size(), result);
        first = end;
    }
    return result;
}

}  // namespace packer
