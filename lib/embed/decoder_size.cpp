#include "lib/embed/decoder_size.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "lib/base/xz.h"
#include "lib/decode/stage_list.h"
#include "lib/embed/recipe_sizes.h"
#include "lib/embed/stage_sizes.h"

namespace packer {
namespace {

// For a stage that is newer than the table.
constexpr size_t typical_stage_bytes = 300;

size_t stage_bytes(Profile profile, std::string_view name, bool is_constant) {
    for (const StageSize& size : stage_sizes) {
        if (size.name == name) return is_constant ? size.constant : profile == Profile::min ? size.min : size.raw;
    }
    return typical_stage_bytes;
}

// See pk::tiny::fills_directly.
bool lists_surfaces_without_instances(const pk::Stages& stages) {
    using enum pk::MeshStage;
    return !stages.has(instances) && (stages.has(attributes) || stages.has(parts) || stages.has(subdivision) ||
                                      stages.has(lists) || stages.has(shared_surfaces));
}

std::vector<std::string> split_at(char separator, std::string_view text) {
    std::vector<std::string> pieces;
    std::istringstream stream{std::string(text)};
    for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
    return pieces;
}

size_t times_met(const RecipeSize& size, const RecipeParts& parts) {
    size_t most = 0;
    for (const std::string& condition : split_at(' ', size.parts)) {
        size_t least = SIZE_MAX;
        for (const std::string& name : split_at('+', condition))
            least = std::min(least, parts.contains(name) ? parts.at(name) : 0);
        most = std::max(most, least);
    }
    return most;
}

}  // namespace

size_t estimate_decoder_bytes(Profile profile, const pk::Stages& stages, const Folded& folded) {
    const bool is_constant[pk::family_count] = {folded.scene, folded.meshes, folded.clips, false};
    size_t bytes = stage_bytes(profile, "container", folded.scene);
    for (const NamedStage& stage : list_stages(stages)) {
        if (folded.binds && stage.name == "derived-binds") continue;
        if (folded.recipes && stage.family == family_of(pk::RecipeStage::recipes)) continue;
        bytes += stage_bytes(profile, stage.name, is_constant[stage.family]);
    }
    if (stages.has(pk::MeshStage::mirrors) && !stages.has(pk::MeshStage::patches))
        bytes += stage_bytes(profile, "matching", folded.meshes);
    if (lists_surfaces_without_instances(stages)) bytes += stage_bytes(profile, "listing", folded.meshes);
    if (stages.has(pk::ClipStage::clips) && !folded.vectors) bytes += stage_bytes(profile, "vectors", folded.clips);
    if (stages.has(pk::ClipStage::clips) && folded.rotations) bytes -= stage_bytes(profile, "rotations", folded.clips);
    return bytes;
}

// A stage that none of the made-up recipes has counts as it does in the interpreter.
size_t estimate_recipe_code_bytes(const RecipeParts& parts) {
    double sum = 0;
    for (const RecipeSize& size : recipe_sizes) sum += size.bytes * double(times_met(size, parts));
    auto bytes = size_t(usual_recipe_bytes * std::pow(std::max(sum, 0.0) / usual_recipe_bytes, recipe_size_exponent));
    for (const std::string_view stage : pk::recipe_stage_names) {
        if (parts.contains(stage) && std::ranges::count(recipe_sizes, stage, &RecipeSize::parts) == 0)
            bytes += stage_bytes(Profile::raw, stage, false);
    }
    return bytes;
}

// With the best number of context bits, which matters only where there are few bytes.
size_t size_after_xz(ByteView bytes) {
    constexpr size_t few_bytes = 1 << 18;
    size_t least = lzma_size(bytes, 0);
    for (uint32_t bits = 1; bits <= most_context_bits && bytes.size() <= few_bytes; bits++)
        least = std::min(least, lzma_size(bytes, bits));
    return least;
}

}  // namespace packer
