#include "lib/decode/load_cost.h"

#include "lib/decode/layout.h"
#include "lib/decode/stage_list.h"

namespace packer {
namespace {

// In nanoseconds: for a block, for each byte of its payload, and for each that it decodes to.
struct LoadRates {
    double block, payload, kept;
};

// Fitted to loads of props, characters, scans and motion capture on an AMD EPYC, built with g++ -O2.
constexpr LoadRates hand_made_rates = {15'000, 1'500, 47};
constexpr LoadRates scan_and_clip_rates = {15'000, 500, 20};
constexpr LoadRates stream_rates = {5'000, 30, 1.5};
constexpr LoadRates modelled_stream_rates = {2'000'000, 30, 3'000};  // only on props at 8 bits

LoadRates rates_of(const pk_file& file) {
    const pk::Stages stages = stages_of(file);
    if (stages.has(pk::MeshStage::modelled_meshes)) return modelled_stream_rates;
    if (file.profile != PK_MIN) return stream_rates;
    const bool is_hand_made = stages.has(pk::MeshStage::dictionaries) || stages.has(pk::MeshStage::attributes);
    return is_hand_made ? hand_made_rates : scan_and_clip_rates;
}

}  // namespace

double estimate_load_seconds(const pk_file& file) {
    const LoadRates rates = rates_of(file);
    double nanoseconds = 0;
    for (const BlockLayout& block : blocks_of(file))
        nanoseconds +=
            rates.block + rates.payload * double(block.payload.size()) + rates.kept * double(block.need.kept);
    return nanoseconds / 1e9;
}

}  // namespace packer
