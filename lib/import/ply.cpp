// Makes a mesh of the tables of a PLY file.
#include <cmath>
#include <numeric>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/import/common/input_limits.h"
#include "lib/import/common/key_numbers.h"
#include "lib/import/common/mtl.h"
#include "lib/import/common/readers.h"
#include "lib/import/common/vertices.h"
#include "lib/import/ply_columns.h"

namespace packer {
namespace {

// A corner of a face: a vertex, and the values that the face gives it.
struct PlyCorner {
    uint64_t vertex = 0;
    std::array<double, 2> uv{};
    std::array<double, 4> color{};
};

// Sorts faces into points, segments and polygons, and by texture.
class PlyFaces {
public:
    explicit PlyFaces(Primitive vertices) : vertices_(std::move(vertices)) {}

    void add_polygons(PlyTable& table, size_t texture_count) {
        const std::optional<PlyColumn> lists = take_column(table, {"vertex_indices", "vertex_index"}, true);
        if (!lists) throw Error("its faces have no list of vertex_indices");
        const std::optional<PlyColumn> uvs = take_column(table, {"texcoord"}, true);
        const std::optional<PlyColumn> textures = take_column(table, {"texnumber"});
        const std::optional<Attribute> colors = take_colors(table);
        std::vector<uint32_t> indices = checked(lists->values);
        if (uvs || colors) split_vertices(indices, lists->lengths, uvs, colors);
        for (size_t face = 0, first = 0; face < table.rows; first += lists->lengths[face++]) {
            const double texture = textures ? textures->values[face] : 0;
            add_face(std::span(indices).subspan(first, lists->lengths[face]),
                     texture >= 0 && texture < double(texture_count) ? int(texture) : -1);
        }
    }

    // An index of -1 begins a new strip.
    void add_strips(PlyTable& table) {
        const std::optional<PlyColumn> lists = take_column(table, {"vertex_indices", "vertex_index"}, true);
        if (!lists) throw Error("its strips have no list of vertex_indices");
        for (size_t row = 0, at = 0; row < table.rows; row++) {
            std::vector<uint32_t> strip;
            for (const size_t end = at + lists->lengths[row]; at < end; at++) {
                if (lists->values[at] == -1) {
                    strip.clear();
                    continue;
                }
                strip.push_back(checked(lists->values[at]));
                const size_t size = strip.size();
                if (size < 3) continue;
                const std::array face{strip[size - 2 - size % 2], strip[size - 3 + size % 2], strip.back()};
                if (face[0] != face[1] && face[1] != face[2] && face[2] != face[0]) add_face(face, -1);
            }
        }
    }

    void add_edges(PlyTable& table) {
        const std::optional<PlyColumn> from = take_column(table, {"vertex1"}), to = take_column(table, {"vertex2"});
        if (!from || !to) return;
        for (size_t row = 0; row < table.rows; row++) {
            add_face(std::array{checked(from->values[row]), checked(to->values[row])}, -1);
        }
    }

    // A single primitive keeps every vertex in its place, used or not.
    std::vector<Primitive> finish() {
        if (parts_.empty()) {
            for (uint32_t vertex = 0; vertex < vertices_.positions.size(); vertex++) add_face({&vertex, 1}, -1);
        }
        std::vector<Primitive> primitives;
        for (auto& [key, part] : parts_) {
            Primitive primitive =
                parts_.size() == 1 ? std::move(vertices_) : select_vertices(vertices_, renumber_used(part.indices));
            primitive.indices = std::move(part.indices);
            primitive.face_sizes = std::move(part.face_sizes);
            primitive.material = key.second;
            primitives.push_back(std::move(primitive));
        }
        return primitives;
    }

private:
    uint32_t checked(double index) const {
        if (index >= 0 && index < double(source_count_) && index == std::floor(index)) return uint32_t(index);
        const std::string shown = limits::magnitude.allows(std::abs(index)) ? std::to_string(int64_t(index)) + " " : "";
        throw Error("vertex index " + shown + "is out of range: there are " + std::to_string(source_count_));
    }

    std::vector<uint32_t> checked(const std::vector<double>& indices) const {
        std::vector<uint32_t> result(indices.size());
        std::ranges::transform(indices, result.begin(), [&](double index) { return checked(index); });
        return result;
    }

    void add_face(std::span<const uint32_t> corners, int material) {
        if (corners.empty()) return;
        Primitive& part = parts_[{-int(std::min<size_t>(corners.size(), 3)), material}];
        part.indices.insert(part.indices.end(), corners.begin(), corners.end());
        part.face_sizes.push_back(uint32_t(corners.size()));
    }

    // Gives corners with different values of their own different vertices. These are added after the source's, which
    // edges may still use, so each source vertex takes the values of its first corner.
    void split_vertices(std::vector<uint32_t>& indices, const std::vector<uint32_t>& sizes,
                        const std::optional<PlyColumn>& uvs, const std::optional<Attribute>& colors) {
        KeyNumbers<PlyCorner> numbering;
        for (size_t face = 0, at = 0, first_uv = 0; face < sizes.size(); face++) {
            PlyCorner corner;
            if (colors) std::ranges::copy(colors->row(face), corner.color.begin());
            for (size_t place = 0; place < sizes[face]; place++, at++) {
                corner.vertex = indices[at];
                if (uvs && uvs->lengths[face] == size_t(sizes[face]) * 2) {
                    corner.uv = {uvs->values[first_uv + place * 2], 1 - uvs->values[first_uv + place * 2 + 1]};
                }
                indices[at] = numbering.number_of(corner);
            }
            if (uvs) first_uv += uvs->lengths[face];
        }

        const std::vector<PlyCorner> corners = numbering.take_keys();
        std::vector<uint32_t> rows(vertices_.positions.size()), places;
        std::iota(rows.begin(), rows.end(), 0);
        std::vector<bool> taken(rows.size());
        for (const PlyCorner& corner : corners) {
            places.push_back(uint32_t(taken[corner.vertex] ? rows.size() : corner.vertex));
            if (taken[corner.vertex]) rows.push_back(uint32_t(corner.vertex));
            taken[corner.vertex] = true;
        }
        for (uint32_t& index : indices) index = places[index];
        vertices_ = select_vertices(vertices_, rows);

        const auto add = [&](Semantic semantic, uint32_t width, auto member) {
            const auto set = uint32_t(std::ranges::count(vertices_.attributes, semantic, &Attribute::semantic));
            Attribute attribute{semantic, width, std::vector<double>(rows.size() * width), set};
            for (size_t corner = 0; corner < corners.size(); corner++) {
                std::copy_n((corners[corner].*member).begin(), width,
                            &attribute.values[size_t(places[corner]) * width]);
            }
            vertices_.attributes.push_back(std::move(attribute));
        };
        if (uvs) add(Semantic::uv, 2, &PlyCorner::uv);
        if (colors) add(Semantic::color, colors->width, &PlyCorner::color);
    }

    Primitive vertices_;
    size_t source_count_ = vertices_.positions.size();
    std::map<std::pair<int, int>, Primitive> parts_;  // by falling size of face, then by material
};

}  // namespace

Scene read_ply(Bytes bytes, Source& source) {
    PlyFile file = read_ply_tables(std::move(bytes), source);
    std::erase_if(file.tables, [](const PlyTable& table) { return table.rows == 0; });
    const auto vertex_table = std::ranges::find(file.tables, "vertex", &PlyTable::name);
    if (vertex_table == file.tables.end()) throw Error("it has no vertices");

    Primitive vertices = take_vertices(*vertex_table);
    if (source.options().cache) {
        const size_t count = vertices.positions.size();
        vertices.cache_points.resize(count);
        std::iota(vertices.cache_points.begin(), vertices.cache_points.end(), 0);
        source.saved_vertices() = {count, {{0, count}}};
    }
    PlyFaces faces(std::move(vertices));
    for (PlyTable& table : file.tables) {
        if (table.name == "face") faces.add_polygons(table, file.textures.size());
        if (table.name == "tristrips") faces.add_strips(table);
        if (table.name == "edge") faces.add_edges(table);
        for (const PlyColumn& column : table.columns) {
            source.not_stored("the PLY property " + in_quotes(table.name + " " + column.name));
        }
    }

    Scene scene;
    scene.meshes.emplace_back().primitives = faces.finish();
    for (const std::string& texture : file.textures) {
        const int image = source.add_image(scene, texture, source.path());
        scene.materials.emplace_back(plain_material("")).textures.push_back({.image = image});
    }
    return scene;
}

}  // namespace packer
