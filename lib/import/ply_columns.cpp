#include "lib/import/ply_columns.h"

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/import/common/colors.h"
#include "lib/scene/split_doubles.h"
#include "lib/scene/vertex_colors.h"

namespace packer {
namespace {

// As many of the components as the table has in a row, or none if that is fewer than `needed`.
std::vector<PlyColumn> take_components(PlyTable& table, size_t needed, std::initializer_list<PlySpellings> components) {
    std::vector<PlyColumn> columns;
    for (const PlySpellings& names : components) {
        std::optional<PlyColumn> column = take_column(table, names);
        if (!column) break;
        columns.push_back(std::move(*column));
    }
    if (columns.size() >= needed) return columns;
    std::ranges::move(columns, std::back_inserter(table.columns));
    return {};
}

Attribute interleaved(Semantic semantic, const std::vector<PlyColumn>& columns) {
    Attribute attribute{semantic, uint32_t(columns.size())};
    attribute.values.reserve(columns.size() * columns.front().values.size());
    for (size_t row = 0; row < columns.front().values.size(); row++) {
        for (const PlyColumn& column : columns) attribute.values.push_back(column.values[row]);
    }
    return attribute;
}

std::optional<Attribute> take_normals(PlyTable& table) {
    const auto columns = take_components(table, 3, {{"nx", "normal_x"}, {"ny", "normal_y"}, {"nz", "normal_z"}});
    return columns.empty() ? std::nullopt : std::optional(interleaved(Semantic::normal, columns));
}

std::optional<Attribute> take_uvs(PlyTable& table) {
    auto columns =
        take_components(table, 2, {{"s", "u", "texture_u", "texture_s"}, {"t", "v", "texture_v", "texture_t"}});
    if (columns.empty()) return std::nullopt;
    for (double& v : columns[1].values) v = 1 - v;
    return interleaved(Semantic::uv, columns);
}

void add_custom_attribute(PlyColumn& column, std::vector<Attribute>& attributes) {
    Attribute attribute{Semantic::custom, 1, std::move(column.values), 0, -1, column.name, is_integer(column.type)};
    std::optional<Attribute> remainder = column.type == Scalar::float64 ? split_doubles(attribute) : std::nullopt;
    attributes.push_back(std::move(attribute));
    if (remainder) attributes.push_back(std::move(*remainder));
}

}  // namespace

std::optional<PlyColumn> take_column(PlyTable& table, PlySpellings names, bool list) {
    const auto found = std::ranges::find_if(table.columns, [&](const PlyColumn& column) {
        return column.length_type.has_value() == list && std::ranges::count(names, lower_case(column.name)) > 0;
    });
    if (found == table.columns.end()) return std::nullopt;
    PlyColumn column = std::move(*found);
    table.columns.erase(found);
    return column;
}

std::optional<Attribute> take_colors(PlyTable& table) {
    std::vector<PlyColumn> columns = take_components(table, 3,
                                                     {{"red", "diffuse_red", "r"},
                                                      {"green", "diffuse_green", "g"},
                                                      {"blue", "diffuse_blue", "b"},
                                                      {"alpha", "diffuse_alpha", "a"}});
    if (columns.empty()) return std::nullopt;
    // Only a byte tells its range. Wider integers and floats often hold bytes too.
    for (PlyColumn& column : columns) {
        if (size_of(column.type) > 1) continue;
        for (double& value : column.values) value = (value < 0 ? value + 256 : value) / UINT8_MAX;
    }
    Attribute colors = interleaved(Semantic::color, columns);
    scale_to_unit_range(colors);
    return colors_from_srgb(std::move(colors));
}

std::vector<Vec3> take_positions(PlyTable& table) {
    const std::optional<PlyColumn> x = take_column(table, {"x"}), y = take_column(table, {"y"}),
                                   z = take_column(table, {"z"});
    if (!x || !y) throw Error("its vertices have no x and y");
    std::vector<Vec3> positions;
    positions.reserve(table.rows);
    for (size_t row = 0; row < table.rows; row++) {
        positions.emplace_back(x->values[row], y->values[row], z ? z->values[row] : 0);
    }
    return positions;
}

Primitive take_vertices(PlyTable& table) {
    Primitive vertices{take_positions(table)};
    for (const auto take : {take_normals, take_uvs, take_colors}) {
        if (std::optional<Attribute> attribute = take(table)) vertices.attributes.push_back(std::move(*attribute));
    }
    for (PlyColumn& column : table.columns) {
        if (!column.length_type) add_custom_attribute(column, vertices.attributes);
    }
    std::erase_if(table.columns, [](const PlyColumn& column) { return column.values.empty(); });
    return vertices;
}

}  // namespace packer
