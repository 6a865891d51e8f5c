#include "lib/pack/settings/tables.h"

#include <fmt/format.h>

#include <array>
#include <sstream>

#include "lib/decode/stage_list.h"

namespace packer {
namespace {

using Text = const std::string&;
constexpr auto repeatable = Option::Use::repeatable;

std::vector<std::string> split_list(Text list) {
    std::vector<std::string> words;
    std::istringstream stream(list);
    for (std::string word; std::getline(stream >> std::ws, word, ',');) words.push_back(word);
    return words;
}

void forbid_stage(pk::Stages& allowed, Text name) {
    if (name == "fast-meshes") throw Error("every `fast` mesh has the stage fast-meshes");
    if (name == "lean-meshes") throw Error("every `min` mesh has the stage lean-meshes");
    if (name == "tiny-meshes") throw Error("every `raw` mesh has the stage tiny-meshes");
    const NamedStage stage = list_stages(pk::all_stages)[parse_choice(name, stage_names(pk::all_stages))];
    allowed.masks[stage.family] &= ~(1u << stage.bit);
}

double parse_up_to(Text text, double most) {
    const double value = parse_positive(text);
    if (value > most) throw Error(fmt::format("'{}' is above {}", text, most));
    return value;
}

std::string without_percent_sign(Text text) { return text.ends_with('%') ? text.substr(0, text.size() - 1) : text; }

ClipRange parse_range(Text text) {
    const size_t equals = text.rfind('='), colon = text.rfind(':');
    if (equals == std::string::npos || equals == 0 || colon == std::string::npos || colon < equals) {
        throw Error(fmt::format("'{}' is not NAME=FROM:TO, in seconds", text));
    }
    ClipRange range{text.substr(0, equals), parse_real(text.substr(equals + 1, colon - equals - 1)),
                    parse_real(text.substr(colon + 1))};
    if (range.to < range.from) throw Error(fmt::format("'{}' ends before it starts", text));
    return range;
}

}  // namespace

Option jobs_option(unsigned& jobs) {
    constexpr int most_jobs = 1024;
    return {"-j,--jobs", "N", "Threads to use; the bytes do not depend on it (default: one a core)",
            [&jobs](Text text) { jobs = parse_integer(text, 0, most_jobs); }};
}

Options import_table(ImportOptions& options) {
    return {
        {"--unit", "METRES", "The length of the file's unit, for formats that have none (0.01: centimetres)",
         [&](Text text) { options.unit = parse_positive(text); }},
        {"--scale", "X", "Multiply all lengths by X", [&](Text text) { options.scale = parse_positive(text); }},
        {"--up", "AXIS", "The source's up axis (x, y or z), which is turned to Y",
         [&](Text text) {
             options.up = UpAxis(parse_choice(text, {"y", "z", "x", "Y", "Z", "X"}) % 3);
         }},
        flag_option("--left-handed", "Mirror Z and reverse the winding", options.left_handed),
        flag_option("--allow-outside", "Follow references to files outside the input's folder tree",
                    options.allow_outside),
    };
}

Options cache_source_table(ImportOptions& options, bool& as_cache) {
    return {
        {"--cache", "FILE", "The mesh's baked motion: a PC2 or MDD file, or numbered OBJ or PLY frames",
         [&](Text text) { options.cache = parse_path(text); }},
        {"--fps", "RATE", "The frames a second of that cache", [&](Text text) { options.fps = parse_positive(text); }},
        flag_option("--as-cache", "Code morph animation as a cache: for a target a frame, as in MD2", as_cache),
    };
}

Options encoding_table(Encoding& encoding) {
    return {
        {"--profile", "NAME",
         "min: smallest (default); raw: for packed executables; fast: quick to load, may need zstd",
         [&](Text text) {
             encoding.profile = Profile(parse_choice(text, {profile_names.begin(), profile_names.end()}));
         }},
        {"--effort", "N",
         fmt::format("From 0, quickest, to {}, smallest (default {})", Encoding::max_effort, Encoding::default_effort),
         [&](Text text) { encoding.effort = parse_integer(text, 0, Encoding::max_effort); }},
        {"--without", "STAGES", "Optional decoder stages to do without, by the names that `packer inspect` gives",
         [&](Text text) {
             for (Text name : split_list(text)) forbid_stage(encoding.allowed, name);
         },
         repeatable},
    };
}

Options keep_table(KeepSet& keep, const std::string& words) {
    struct Lists {
        std::string kept, dropped;
    };
    const auto adding_to = [&keep, words, lists = std::make_shared<Lists>()](std::string Lists::*list) {
        return [=, &keep, before = keep](Text text) {
            for (Text word : split_list(text)) parse_choice(word, split_list(words));
            if (list == &Lists::dropped && KeepSet::parse(text).has(Kept::position))
                throw Error("positions cannot be dropped");
            (*lists).*list +=
                text.empty() ? (list == &Lists::kept ? "position," : "") : text + (text.ends_with(',') ? "" : ",");
            keep = lists->kept.empty() ? before : KeepSet::parse(lists->kept).with(Kept::position);
            keep = keep.without(KeepSet::parse(lists->dropped));
        };
    };
    return {{"--keep", "LIST", "Store only these, of " + words, adding_to(&Lists::kept), repeatable},
            {"--drop", "LIST", "Leave these out", adding_to(&Lists::dropped), repeatable}};
}

Options precision_table(MeshOptions& options) {
    constexpr int most_bits = 30;
    constexpr auto once = Option::Use::optional;
    return {
        {"--bits", "N",
         "A grid of cubes with 2^N points along the scene's longest side (default: 12, finer for small parts)",
         [&](Text text) { options.bits = parse_integer(text, 1, most_bits); }, once, precision_rivals},
        {"--error", "LEN", "The most that a vertex may move: 0.5, 0.05%, 1mm, 2cm or 1m",
         [&](Text text) { options.error = Length::parse(text); }, once, precision_rivals},
        {"--detail", "PERCENT", "Each part's error as a share of its median edge",
         [&](Text text) { options.detail = parse_positive(without_percent_sign(text)); }, once, precision_rivals},
        {"--grid", "LEN", "Cells of this size with a point on the origin, so that tiles meet",
         [&](Text text) { options.grid = Length::parse(text); }, once, precision_rivals},
    };
}

Options attribute_table(MeshOptions& options) {
    constexpr int most_bits = 24, most_skin_bits = 16;
    return {
        flag_option("--remesh", "Let the error bound the surface, and change vertices and faces where that is smaller",
                    options.remesh),
        {"--part", "GLOB=LEN", "The error of the named nodes, groups or materials; repeatable",
         [&](Text text) { options.parts.push_back(NamedLength::parse(text)); }, repeatable},
        {"--normal-error", "DEG", "The most that a normal may turn (default 1)",
         [&](Text text) { options.normal_error = parse_up_to(text, 180), options.fixed.normals = true; }},
        {"--uv-bits", "N", "A UV step of 1/(2^N-1), after any texture transform (default 12)",
         [&](Text text) { options.uv_bits = parse_integer(text, 1, most_bits), options.fixed.uvs = true; }},
        {"--color-bits", "N", "The same for colours (default: 8, and finer where dark ones would band)",
         [&](Text text) { options.color_bits = parse_integer(text, 1, most_bits), options.fixed.colors = true; }},
        {"--skin-bits", "N", "The same for skin weights, or finer if the error needs it (default 8)",
         [&](Text text) { options.skin_bits = parse_integer(text, 1, most_skin_bits), options.fixed.skin = true; }},
    };
}

Options reduction_table(Reductions& reductions) {
    constexpr int most_weights = 256, most_levels = 16;
    return {
        flag_option("--prune", "Remove joints that move no geometry", reductions.prune),
        {"--max-weights", "N", "The most joints that may move one vertex",
         [&](Text text) { reductions.max_weights = parse_integer(text, 1, most_weights); }},
        {"--simplify", "SHARE", "Keep about this share of the triangles: 0.25 or 25%",
         [&](Text text) {
             reductions.simplify =
                 text.ends_with('%') ? parse_up_to(without_percent_sign(text), 100) / 100 : parse_up_to(text, 1);
         }},
        {"--lods", "N", "Add N coarser levels of each mesh, each with half the triangles",
         [&](Text text) { reductions.lods = parse_integer(text, 0, most_levels); }},
    };
}

Options image_table(ImageOptions& options) {
    const auto set_format = [&](Text text) {
        constexpr std::optional<pk_image_format> formats[] = {PK_AVIF, PK_WEBP,   PK_JPEG,
                                                              PK_PNG,  PK_TEXELS, std::nullopt};
        options.format = formats[parse_choice(text, {"avif", "webp", "jpeg", "png", "texels", "keep"})];
    };
    return {
        {"--images", "FORMAT", "Shrink images as avif, webp, jpeg, png or texels; or keep them (default)", set_format},
        {"--image-error", "LEVELS",
         "The most that what materials show may change, of 255, as a root mean square (default 2)",
         [&](Text text) {
             options.error = parse_real(text);
             if (options.error < 0 || options.error > 255) throw Error(fmt::format("'{}' is not from 0 to 255", text));
         }},
        {"--image-size", "N", "The longest side of an image; the error is then from the smaller one",
         [&](Text text) { options.longest_side = parse_integer(text, 1, UINT16_MAX); }},
    };
}

Option image_folder_option(std::optional<ImageFolder>& folder) {
    return {"--image-folder", "DIR", "Store images there, named by their contents, for several files to share",
            [&](Text text) { folder = {parse_path(text)}; }};
}

Options mesh_table(MeshOptions& options) {
    return precision_table(options) + attribute_table(options) + keep_table(options.keep, mesh_keep_words);
}

Options clip_table(AnimOptions& options) {
    return {
        {"--weight-error", "X", "The most that a morph weight may change (default 0.005)",
         [&](Text text) { options.weight_error = parse_positive(text), options.weight_error_is_fixed = true; }},
        {"--shell", "LEN", "How far from a joint the error is measured (default: its skin's reach, else 2%)",
         [&](Text text) { options.shell = Length::parse(text); }},
        {"--joint", "GLOB=LEN", "Another error for the named joints; repeatable",
         [&](Text text) { options.joints.push_back(NamedLength::parse(text)); }, repeatable},
        {"--clip", "GLOB", "Only the named clips; repeatable", [&](Text text) { options.clips.push_back(text); },
         repeatable},
        {"--range", "NAME=FROM:TO", "A clip cut from a longer take, in seconds; repeatable",
         [&](Text text) { options.ranges.push_back(parse_range(text)); }, repeatable},
    };
}

Options anim_table(AnimOptions& options) {
    const Option error = {"--error", "LEN",
                          "The most that a joint or its shell may move: 0.5, 1mm, 2cm or 1m (default 0.05%)",
                          [&](Text text) { options.error = Length::parse(text); }};
    return Options{error} + clip_table(options) + keep_table(options.keep, "names,extras");
}

}  // namespace packer
