// An embedded header has three parts: the C API; the asset, which defines a PK_USES_ macro for each thing that it needs
// of a decoder; and the decoder, which is configured by the macros of all the headers included before it. A trusted
// header that finds no macros but its own specialises the decoder to its file.
#include "lib/embed/embed.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "lib/decode/cache_player.h"
#include "lib/decode/stage_list.h"
#include "lib/embed/amalgamate.h"
#include "lib/embed/constants.h"
#include "lib/embed/identifiers.h"
#include "lib/embed/specialise.h"

namespace packer {
namespace {

constexpr std::string_view embed_banner = R"(/* Made by `packer embed`: an asset with its decoder. Do not edit it.
 *
 * Include it from any C or C++ file. In one C++20 file, define PK_IMPLEMENTATION first.
 *
 *     static uint64_t block[{NAME}_MEMORY / 8];
 *     const pk_memory memory = {{block, sizeof block, NULL, 0}};
 *     pk_file file;
 *     const pk_scene* scene;
 *     pk_open(&file, {name}_data, sizeof {name}_data, {zstd});
 *     pk_load(&file, &memory, &scene);
 *
 * Several such headers share one decoder. In that one file, include them all, then define PK_IMPLEMENTATION and
 * include any of them again. To drop the functions that you do not call, build with -ffunction-sections
 * -fdata-sections -Wl,--gc-sections. The asset's constants follow the API: search for {NAME}_MEMORY. */

)";

constexpr std::string_view embedded_asset = R"(#ifndef {guard}
#define {guard}

/* Bytes of memory for pk_load, of which the first {NAME}_KEPT hold the result. */
#define {NAME}_MEMORY {memory}
#define {NAME}_KEPT {kept}

/* 1 if pk_open must be given a pk_zstd. */
#define {NAME}_NEEDS_ZSTD {needs_zstd}

{constants}#ifdef __GNUC__
__attribute__((unused))
#endif
static const uint8_t {name}_data[{size}] = {{{bytes}
}};

#if defined(PK_DECODER_DEFINED) && (PK_SPECIALISED || !({all_used}))
#error "{name} needs more than the decoder above has: include every embedded header, then define PK_IMPLEMENTATION and include one again"
#endif
#ifdef PK_HAS_ASSET
#define PK_USES_OTHER_FILES 1
#endif
#define PK_HAS_ASSET
{uses}
#endif

)";

constexpr std::string_view embedded_decoder = R"text(#if defined(PK_IMPLEMENTATION) && !defined(PK_DECODER_DEFINED)
#define PK_DECODER_DEFINED
#ifndef __cplusplus
#error "define PK_IMPLEMENTATION in a C++20 file"
#endif

{configuration}#if {specialised}
#define PK_SPECIALISED 1
#define PK_ANIMATED_PROPERTIES {properties}
{known_configuration}#endif

#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wunused"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wshadow"
#endif
// Nothing here throws. Saying so keeps the unwinder's symbols out of a build that has exceptions on.
#if defined(__cpp_exceptions) && defined(__clang__)
#pragma clang attribute push(__attribute__((nothrow)), apply_to = hasType(functionType))
#elif defined(__cpp_exceptions) && defined(__GNUC__)
#pragma GCC push_options
#pragma GCC optimize("no-exceptions")
#endif
// GCC moves instructions about even in a build for size, and recipes compress 4% better without that.
#if defined(PK_RECIPES_AS_CODE) && defined(__OPTIMIZE_SIZE__) && !defined(__clang__) && __GNUC__ >= 12
#define PK_KEEPS_ORDER
#pragma GCC push_options
#pragma GCC optimize("no-schedule-insns2", "no-move-loop-invariants", "no-tree-loop-im", "no-gcse")
#endif

{implementation}
#if !PK_SPECIALISED || defined(PK_USES_GLB)  // the linker would keep its numbers, even where it drops its code
{glb_writer}
#endif
#ifdef PK_USES_RAGDOLLS  // likewise
{ragdolls}
#endif
#if PK_SPECIALISED
{specialised_container}
#else
{general_container}
#endif
#ifdef PK_KEEPS_ORDER
#pragma GCC pop_options
#endif
#if defined(__cpp_exceptions) && defined(__clang__)
#pragma clang attribute pop
#elif defined(__cpp_exceptions) && defined(__GNUC__)
#pragma GCC pop_options
#endif
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
#endif
)text";

constexpr const char* profile_switches[] = {"PK_USES_PROFILE_MIN", "PK_USES_PROFILE_RAW", "PK_USES_PROFILE_FAST"};
constexpr const char* checks_switch = "PK_USES_CHECKS";
constexpr const char* first_model_switch = "PK_USES_FIRST_MODEL";

std::string switch_of(const NamedStage& stage) { return "PK_USES_" + constant_case(stage.name); }

std::vector<std::string> used_switches(const pk_file& file, bool trusted) {
    std::vector<std::string> names = {profile_switches[file.profile]};
    if (!trusted) names.emplace_back(checks_switch);
    if (pk::needs_first_model(file)) names.emplace_back(first_model_switch);
    for (const NamedStage& stage : list_stages(stages_of(file))) names.push_back(switch_of(stage));
    return names;
}

// The runtime's own macros, from the switches.
std::string decoder_configuration() {
    std::string text;
    const auto off_by_default = [&](const std::string& name) {
        text += fmt::format("#ifndef {0}\n#define {0} 0\n#endif\n", name);
        return name;
    };
    std::string profiles, masks[pk::family_count];
    for (int bit = 0; const char* name : profile_switches)
        profiles += fmt::format(" | {} << {}", off_by_default(name), bit++);
    for (const NamedStage& stage : list_stages(pk::all_stages)) {
        masks[stage.family] += fmt::format(" | 1u * {} << {}", off_by_default(switch_of(stage)), stage.bit);
    }
    const std::string checks = off_by_default(checks_switch), first_model = off_by_default(first_model_switch);
    return text + fmt::format(
                      "#define PK_TRUSTED (!{})\n#define PK_FIRST_MODEL {}\n#define PK_PROFILES (0{})\n"
                      "#define PK_SCENE_STAGES (0{})\n#define PK_MESH_STAGES (0{})\n"
                      "#define PK_CLIP_STAGES (0{})\n#define PK_RECIPE_STAGES (0{})\n",
                      checks, first_model, profiles, masks[0], masks[1], masks[2], masks[3]);
}

// The condition under which the decoder has been asked for nothing but this file.
std::string serves_only(const pk_file& file) {
    return fmt::format(
        "PK_TRUSTED && !defined(PK_USES_OTHER_FILES) && PK_PROFILES == {} && PK_SCENE_STAGES == {}u && \\\n"
        "    PK_MESH_STAGES == {}u && PK_CLIP_STAGES == {}u && PK_RECIPE_STAGES == {}u",
        1 << file.profile, file.stages[0], file.stages[1], file.stages[2], file.stages[3]);
}

// Indices into one of a scene's arrays. `kind_of` gives the word between the prefix and an entry's name.
template <class Entry, class Kind>
std::string index_constants(std::span<const Entry> entries, std::string_view array, const std::string& prefix,
                            Kind kind_of) {
    if (entries.empty()) return {};
    ConstantNames names;
    std::string text = fmt::format("/* Indices into scene->{}. */\nenum {{\n", array);
    for (size_t index = 0; index < entries.size(); index++) {
        const std::string name = names.make(prefix + "_" + kind_of(entries[index]), entries[index].name, index);
        text += fmt::format("    {} = {},\n", name, index);
    }
    return text + "};\n\n";
}

std::string scene_constants(const pk_scene& scene, const std::string& prefix) {
    static constexpr const char* kinds[] = {"MESH", "CLIP", "RECIPE"};
    return index_constants(std::span(scene.items, scene.item_count), "items", prefix,
                           [](const pk_item& item) { return kinds[item.kind]; }) +
           index_constants(std::span(scene.nodes, scene.node_count), "nodes", prefix,
                           [](const pk_node&) { return "NODE"; }) +
           index_constants(std::span(scene.materials, scene.material_count), "materials", prefix,
                           [](const pk_material&) { return "MATERIAL"; });
}

// FNV-1a. With it in the include guard, two assets of one name clash loudly, rather than one hiding the other.
uint32_t fingerprint(ByteView bytes) {
    uint32_t hash = 2166136261u;
    for (const uint8_t byte : bytes) hash = (hash ^ byte) * 16777619u;
    return hash;
}

size_t in_whole_words(size_t bytes) { return std::max<size_t>((bytes + 7) / 8 * 8, 8); }

// Each player is started, so that a trusted decoder never meets a cache that a checked one refuses.
std::string player_constants(const LoadedFile& file, const std::string& prefix) {
    const uint32_t count = cache_count(file);
    if (count == 0) return {};
    pk_need most = {};
    for (uint32_t index = 0; index < count; index++) {
        const CachePlayer started(file, index);
        const pk_need need = pk_player_need(&file.file(), &file.scene(), index);
        most = {std::max(most.kept, need.kept), std::max(most.scratch, need.scratch)};
    }
    return fmt::format(
        "/* Geometry caches, and the bytes of memory for pk_start_player with any one of them. */\n"
        "#define {0}_CACHE_COUNT {1}\n#define {0}_PLAYER_MEMORY {2}\n#define {0}_PLAYER_KEPT {3}\n\n",
        prefix, count, in_whole_words(most.kept + most.scratch), most.kept);
}

}  // namespace

std::string embed(const LoadedFile& file, const EmbedOptions& options) {
    using namespace fmt::literals;
    const std::string name = identifier_prefix(options.name), capitals = constant_case(name);
    const pk_need need = file.file().need;
    const bool needs_zstd = pk_needs_zstd(&file.file());
    const Amalgam runtime = amalgamate_runtime();
    const bool specialises = options.trusted && can_specialise(file.file());
    const KnownFile known = specialises ? describe_known_file(file) : KnownFile{};

    const std::vector<std::string> switches = used_switches(file.file(), options.trusted);
    std::string uses;
    for (const std::string& used : switches) uses += fmt::format("#define {} 1\n", used);

    return fmt::format(embed_banner, "name"_a = name, "NAME"_a = capitals,
                       "zstd"_a = needs_zstd ? "ZSTD_decompress" : "NULL") +
           runtime.interface +
           fmt::format(embedded_asset, "name"_a = name, "NAME"_a = capitals,
                       "guard"_a = fmt::format("{}_EMBEDDED_{:08X}", capitals, fingerprint(file.bytes())),
                       "memory"_a = in_whole_words(need.kept + need.scratch), "kept"_a = need.kept,
                       "needs_zstd"_a = int(needs_zstd),
                       "constants"_a = player_constants(file, capitals) + scene_constants(file.scene(), capitals),
                       "size"_a = file.bytes().size(), "bytes"_a = byte_list(file.bytes()),
                       "all_used"_a = fmt::join(switches, " && "), "uses"_a = uses) +
           fmt::format(
               embedded_decoder, "configuration"_a = decoder_configuration(),
               "known_configuration"_a = known.configuration, "glb_writer"_a = runtime.glb_writer,
               "ragdolls"_a = runtime.ragdolls, "properties"_a = animated_properties(file.scene()),
               "specialised"_a = specialises ? serves_only(file.file()) : "0",
               "implementation"_a = runtime.implementation, "general_container"_a = runtime.general_container,
               "specialised_container"_a = specialises ? known.definitions + runtime.specialised_container : "");
}

}  // namespace packer
