#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command.h"
#include "cli/terminal.h"
#include "lib/base/error.h"
#include "lib/base/wording.h"
#include "lib/report/inspection_json.h"

namespace packer {
namespace {

constexpr int deepest_level = 3;  // items, their parts or joints, and their topics

std::string share_line(size_t bytes, size_t whole, const std::string& text) {
    return fmt::format("{:>{}} {:5.1f}%  {}", with_commas(bytes), with_commas(whole).size(),
                       100.0 * double(bytes) / double(whole), text);
}

std::string topics_in_brief(const ByteShare& share) {
    std::string text;
    for (const ByteShare& topic : share.children)
        text += fmt::format("{} {} {}", text.empty() ? ":" : ",", topic.kind, with_commas(topic.bytes));
    return text;
}

// A joint's topics share its line, as a file may have thousands of joints in all its clips.
void add_tree_lines(const ByteShare& holder, size_t whole, int level, int depth, std::vector<std::string>& lines) {
    for (const ByteShare& share : holder.children) {
        std::string text = std::string(size_t(2 * (level - 1)), ' ') + printable(label_of(share));
        const bool on_one_line = share.kind == "joint";
        if (on_one_line && level < depth) text += topics_in_brief(share);
        lines.push_back(share_line(share.bytes, whole, text));
        if (!on_one_line && level < depth) add_tree_lines(share, whole, level + 1, depth, lines);
    }
}

std::string image_line(size_t index, const ListedImage& image) {
    const ImageFacts& facts = image.facts;
    std::string line = fmt::format("  {}: {}", label_of({"image", image.name, int(index)}), image.format);
    if (facts.width) line += fmt::format(", {} x {}", facts.width, facts.height);
    if (image.bytes) line += ", " + counted(image.bytes, "byte");
    if (facts.used_share > 0)
        line += fmt::format(", error {:.3g} levels, {:.3g}% used", facts.error, 100 * facts.used_share);
    if (!image.uri.empty()) line += (image.format == "none" ? ", missing from " : ", stored in ") + image.uri;
    return printable(line);
}

std::string cache_line(size_t index, const Inspection& inspection) {
    const ListedCache& cache = inspection.caches[index];
    std::vector<std::string> clips;
    for (const uint32_t item : cache.clips) clips.push_back(label_of({"clip", inspection.item_names[item], int(item)}));
    return printable(fmt::format("  cache {}: {} of {}, {} in {}; {}; {}, and a player keeps {}", index,
                                 counted(cache.vertices, "vertex", "vertices"), counted(cache.nodes.size(), "node"),
                                 cache.frames ? counted(cache.frames, "frame") : "no stored frames",
                                 fmt::join(clips, ", "), cache.coding(), counted(cache.bytes, "byte"),
                                 with_commas(cache.player_memory)));
}

std::vector<std::string> inspection_lines(const Path& input, const Inspection& inspection, int depth) {
    const size_t whole = inspection.tree.bytes;
    std::vector<std::string> lines = {fmt::format("{}: {}, profile {}, format version {}, {}",
                                                  printable(input.string()), counted(whole, "byte"), inspection.profile,
                                                  inspection.version, counted(inspection.blocks, "block"))};
    add_tree_lines(inspection.tree, whole, 1, depth, lines);
    if (!inspection.inputs.empty()) lines.insert(lines.end(), {"", "Items by input:"});
    for (const SceneInput& each : inspection.inputs)
        lines.push_back(fmt::format("  {}: {}", printable(each.name), fmt::join(each.items, ", ")));
    if (!inspection.images.empty()) lines.insert(lines.end(), {"", "Images:"});
    for (size_t index = 0; index < inspection.images.size(); index++)
        lines.push_back(image_line(index, inspection.images[index]));
    if (!inspection.caches.empty()) lines.insert(lines.end(), {"", "Geometry caches:"});
    for (size_t index = 0; index < inspection.caches.size(); index++) lines.push_back(cache_line(index, inspection));
    lines.insert(lines.end(), {"", "By topic:"});
    for (const ByteShare& topic : inspection.topics) lines.push_back(share_line(topic.bytes, whole, topic.kind));
    lines.insert(lines.end(),
                 {"", fmt::format("Decoder stages: {}", fmt::join(inspection.stages, ", ")),
                  fmt::format("Memory: {} bytes kept, and {} more while loading", with_commas(inspection.memory.kept),
                              with_commas(inspection.memory.scratch))});
    return lines;
}

}  // namespace

Report run_inspect(Invocation& invocation) {
    Path input;
    int depth = deepest_level;
    invocation.parse({input_option("The .pk file", input),
                      {"--depth", "N", "Levels of the tree to show: 1 for items only, up to 3 (default)",
                       [&](const std::string& text) { depth = parse_integer(text, 1, deepest_level); }}});
    const Inspection inspection = about_file(input, [&] { return inspect_pk(read_file(input)); });

    Report report{.json = {{"input", input.string()}}, .lines = inspection_lines(input, inspection, depth)};
    report.json.update(inspection_json(inspection, depth));
    return report;
}

}  // namespace packer
