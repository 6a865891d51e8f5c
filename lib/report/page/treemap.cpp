// Bruls, Huizing and van Wijk, "Squarified treemaps".
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "lib/base/wording.h"
#include "lib/report/page/charts.h"
#include "lib/report/page/markup.h"

namespace packer {
namespace {

constexpr double label_height = 16, letter_width = 6.2;
constexpr double smallest_divided_area = 500;  // a smaller holder is drawn whole
constexpr double largest_named_area = 40000;

struct Tile {
    Vec2 corner, size;
};

const char* tile_color(const ByteShare& share) {
    if (!share.children.empty()) return tile_color(*std::ranges::max_element(share.children, {}, &ByteShare::bytes));
    return treemap_color(share.kind);
}

// How far from square the worst tile of a row would be. `areas` are in falling order.
double worst_aspect(std::span<const double> areas, double sum, double length) {
    const double depth_squared = sum * sum / (length * length);
    return std::max(areas.front() / depth_squared, depth_squared / areas.back());
}

// Fills `room` with rows along its shorter side; a row grows for as long as its tiles get squarer.
std::vector<Tile> squarify(std::span<const double> areas, Tile room) {
    std::vector<Tile> tiles;
    while (!areas.empty()) {
        const int along = room.size.x < room.size.y ? 0 : 1, across = 1 - along;
        const double length = room.size[along];
        size_t count = 1;
        double sum = areas[0];
        while (count < areas.size() && worst_aspect(areas.first(count + 1), sum + areas[count], length) <=
                                           worst_aspect(areas.first(count), sum, length)) {
            sum += areas[count++];
        }
        Tile tile = room;
        tile.size[across] = sum / length;
        for (const double area : areas.first(count)) {
            tile.size[along] = area / tile.size[across];
            tiles.push_back(tile);
            tile.corner[along] += tile.size[along];
        }
        room.corner[across] += tile.size[across];
        room.size[across] -= tile.size[across];
        areas = areas.subspan(count);
    }
    return tiles;
}

std::string tile_rectangle(const Tile& tile) {
    return fmt::format(R"(x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}")", tile.corner.x, tile.corner.y,
                       tile.size.x, tile.size.y);
}

// The first of `texts` that fits, if any.
std::string tile_label(const Tile& tile, const std::vector<std::string>& texts) {
    const auto fits = [&](const std::string& text) { return double(text.size()) * letter_width + 6 <= tile.size.x; };
    const auto text = std::ranges::find_if(texts, fits);
    if (text == texts.end() || tile.size.y < label_height) return "";
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}">{}</text>)", tile.corner.x + 4, tile.corner.y + 12,
                       html_text(*text));
}

std::string draw_tiles(const ByteShare& share, const Tile& tile, const std::string& path);

std::string draw_child_tiles(const ByteShare& holder, const Tile& room, const std::string& path) {
    std::vector<const ByteShare*> children;
    for (const ByteShare& child : holder.children) {
        if (child.bytes > 0) children.push_back(&child);
    }
    std::ranges::stable_sort(children, std::greater{}, &ByteShare::bytes);
    std::vector<double> areas;
    areas.reserve(children.size());
    for (const ByteShare* child : children)
        areas.push_back(room.size.x * room.size.y * double(child->bytes) / double(holder.bytes));
    const std::vector<Tile> tiles = squarify(areas, room);
    std::string svg;
    for (size_t index = 0; index < tiles.size(); index++) {
        svg += draw_tiles(*children[index], tiles[index], path + label_of(*children[index]));
    }
    return svg;
}

// A small holder with a name shows that, in place of the labels within it.
std::string draw_tiles(const ByteShare& share, const Tile& tile, const std::string& path) {
    const std::string name = share.name.empty() ? label_of(share) : share.name;
    const std::string label = tile_label(tile, {name + " " + with_commas(share.bytes), name});
    if (share.children.empty() || tile.size.x * tile.size.y < smallest_divided_area) {
        return fmt::format(R"(<rect {} fill="{}"><title>{}: {}</title></rect>{})", tile_rectangle(tile),
                           tile_color(share), html_text(path), counted(share.bytes, "byte"), label);
    }
    const std::string inside = draw_child_tiles(share, tile, path + " / ");
    const bool is_named = !share.name.empty() && !label.empty() && tile.size.x * tile.size.y < largest_named_area;
    return fmt::format(R"(<g{}>{}</g><rect {} class="holder"/>{})", is_named ? R"( class="unlabelled")" : "", inside,
                       tile_rectangle(tile), is_named ? label : "");
}

}  // namespace

const char* treemap_color(const std::string& kind) {
    const std::map<std::string, const char*> colors = {
        {"positions", "#8fb8f0"},     {"faces", "#f4c078"},       {"normals", "#94d6b4"}, {"uvs", "#d3aee8"},
        {"colors", "#f2a3a3"},        {"translation", "#f4c078"}, {"scale", "#94d6b4"},   {"rotation", "#8fb8f0"},
        {"morph_weights", "#d3aee8"}, {"cache", "#d3aee8"}};
    return colors.contains(kind) ? colors.at(kind) : "#cfd4dc";
}

std::string draw_treemap(const ByteShare& tree, Vec2 size) {
    const std::string svg = draw_child_tiles(tree, {Vec2(0), size}, "");
    return fmt::format(R"(<svg class="treemap" viewBox="0 0 {} {}" role="img">{}</svg>)", size.x, size.y, svg);
}

}  // namespace packer
