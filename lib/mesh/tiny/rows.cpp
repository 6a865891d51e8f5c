#include "lib/mesh/tiny/rows.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace packer::tiny {
namespace {

using pk::tiny::adds_fit, pk::tiny::adds_offsets, pk::tiny::adds_side, pk::tiny::Relatives;

constexpr uint32_t guess_modes[] = {Relatives::nobody,
                                    Relatives::sibling,
                                    Relatives::previous,
                                    Relatives::original,
                                    Relatives::previous + adds_side,
                                    Relatives::previous + adds_fit};

// In about bits. Small numbers are priced by how often they have come so far, and the others by their length.
class NumberPrices {
public:
    double of(uint32_t number) const {
        if (number >= counts_.size()) return 2 * std::log2(double(number));
        return std::log2((total_ + 8) / (counts_[number] + 2 / std::pow(number + 1., 1.2)));
    }

    void add(uint32_t number) {
        if (number < counts_.size()) counts_[number]++;
        total_++;
    }

private:
    std::array<double, 128> counts_ = {};
    double total_ = 0;
};

struct RowChoice {
    double price = INFINITY;
    uint32_t mode = 0;
    const Row* row = nullptr;  // null if the guess will do
};

class RowChooser {
public:
    RowChooser(uint32_t count, uint32_t width, Guesses guesses)
        : modes_(guess_modes, Relatives::base_count + size_t(guesses)),
          coded_{.values = Row(size_t(count + 1) * width)},
          rows_{coded_.values.data(), width},
          guess_(width) {}

    void add(uint32_t vertex, const Relatives& relatives, RowTarget target) {
        if (target.equal != pk::none) target = {{Row(rows_[target.equal], rows_[target.equal + 1])}};
        const RowChoice choice = choose(relatives, target);
        guess(relatives, choice.mode);
        std::ranges::copy(choice.row ? *choice.row : guess_, rows_[vertex]);
        coded_.modes.push_back(uint8_t(choice.mode));
        coded_.price += choice.price;
        mode_prices_.add(choice.mode);
        for (size_t column = 0; choice.row && column < guess_.size(); column++) {
            coded_.offsets.push_back(int32_t((*choice.row)[column] - guess_[column]));
            offset_prices_.add(pk::zigzag(coded_.offsets.back()));
        }
    }

    CodedRows take() { return std::move(coded_); }

private:
    void guess(const Relatives& relatives, uint32_t mode) {
        for (uint32_t column = 0; column < guess_.size(); column++)
            guess_[column] = rows_.guess(relatives, mode, column);
    }

    RowChoice choose(const Relatives& relatives, const RowTarget& target) {
        RowChoice best;
        const auto offer = [&](const RowChoice& choice) { best = choice.price < best.price ? choice : best; };
        for (const uint32_t mode : modes_) {
            guess(relatives, mode);
            if (target.accepts ? target.accepts(guess_.data()) : guess_ == target.choices.front())
                offer({mode_prices_.of(mode), mode});
        }
        if (best.price < INFINITY) return best;
        for (const uint32_t mode : modes_) {
            guess(relatives, mode);
            for (const Row& row : target.choices) {
                double price = mode_prices_.of(mode + adds_offsets);
                for (size_t column = 0; column < row.size(); column++)
                    price += offset_prices_.of(pk::zigzag(int32_t(row[column] - guess_[column])));
                offer({price, mode + adds_offsets, &row});
            }
        }
        return best;
    }

    std::span<const uint32_t> modes_;
    CodedRows coded_;
    pk::tiny::Rows rows_;
    Row guess_;
    NumberPrices mode_prices_, offset_prices_;
};

}  // namespace

CodedRows choose_rows(const pk::tiny::SplitSurface& split, uint32_t width, Guesses guesses,
                      const std::function<RowTarget(uint32_t vertex)>& target_of) {
    RowChooser chooser(split.count, width, guesses);
    for (uint32_t vertex = 0; vertex < split.count; vertex++)
        chooser.add(vertex, split.relatives[vertex], target_of(vertex));
    return chooser.take();
}

}  // namespace packer::tiny
