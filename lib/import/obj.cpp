// Wavefront OBJ. Each object becomes a node and a mesh, whose faces are sorted into primitives by group, material and
// the attributes that they have.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/wording.h"
#include "lib/import/mtl.h"
#include "lib/import/numbering.h"
#include "lib/import/readers.h"
#include "lib/import/scanner.h"

namespace packer {
namespace {

constexpr uint32_t no_index = UINT32_MAX;

struct ObjCorner {
    uint32_t position = no_index, uv = no_index, normal = no_index;
};

// The `v`, `vt` or `vn` statements. Faces may refer to ones that come later, so indices are checked at the end.
template <class Value>
struct ObjPool {
    const char* what;
    std::vector<Value> values;
    int64_t highest_used = 0;
    size_t line_of_highest = 0;

    uint32_t index_of(std::string_view word, const Scanner& scanner) {
        if (word.starts_with('+')) word.remove_prefix(1);
        int64_t number = 0;
        const auto [end, status] = std::from_chars(word.data(), word.data() + word.size(), number);
        if (status != std::errc() || end != word.data() + word.size()) {
            scanner.fail(in_quotes(word) + " is not an index");
        }
        if (number == 0 || number < -int64_t(values.size())) fail(scanner, scanner.line(), number);
        if (number > highest_used) {
            highest_used = number;
            line_of_highest = scanner.line();
        }
        return uint32_t(number < 0 ? int64_t(values.size()) + number : number - 1);
    }

    void check_indices(const Scanner& scanner) const {
        if (highest_used > int64_t(values.size())) fail(scanner, line_of_highest, highest_used);
    }

    [[noreturn]] void fail(const Scanner& scanner, size_t line, int64_t number) const {
        scanner.fail_at(line, std::string(what) + " index " + std::to_string(number) + " is out of range: there are " +
                                  std::to_string(values.size()) + ", counted from 1");
    }
};

struct ObjBatchKey {
    size_t object = 0;
    int material = -1;
    uint32_t dimension = 0;  // 0 for points, 1 for segments, 2 for polygons
    bool has_uvs = false, has_normals = false;
    size_t group = 0;

    auto operator<=>(const ObjBatchKey&) const = default;
};

// The faces of one primitive.
struct ObjBatch {
    ObjBatchKey key;
    Numbering<ObjCorner> vertices;
    std::vector<uint32_t> indices, face_sizes;
};

// Names, numbered in the order that they are first seen.
struct NameList {
    std::vector<std::string> names;
    std::map<std::string, size_t> numbers;

    size_t number_of(const std::string& name) {
        const auto [place, added] = numbers.try_emplace(name, names.size());
        if (added) names.push_back(name);
        return place->second;
    }
};

// Such as "v1.5", or "v" beside a no-break space. Skipping it as unknown would shift every later index.
bool looks_like_geometry(std::string_view word) {
    const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || c == '_'; };
    const auto first = std::ranges::find_if(word, [](unsigned char c) { return c < 128; });
    const std::string_view letters(first, std::find_if_not(first, word.end(), is_letter));
    return letters == "v" || letters == "vt" || letters == "vn" || letters == "f";
}

class ObjReader {
public:
    ObjReader(std::string_view text, Source& source) : scanner_(text, source.path()), source_(source) {}

    void read_statements() {
        while (scanner_.next_line()) read_statement(scanner_.word());
        positions_.check_indices(scanner_);
        uvs_.check_indices(scanner_);
        normals_.check_indices(scanner_);
        if (positions_.values.empty()) throw Error("it has no vertices");
    }

    Scene build_scene() {
        if (batches_.empty()) add_point_cloud();
        scale_byte_colors();
        used_.resize(positions_.values.size());
        Scene scene;
        for (size_t index = 0; index < batches_.size(); index++) {
            const size_t object = batches_[index].key.object;
            if (index == 0 || object != batches_[index - 1].key.object) {
                scene.nodes.push_back({.name = objects_[object], .mesh = int(scene.meshes.size())});
                scene.meshes.push_back({.name = objects_[object]});
            }
            scene.meshes.back().primitives.push_back(build_primitive(batches_[index]));
        }
        if (objects_.size() == 1) scene.nodes.clear();
        if (const size_t unused = std::count(used_.begin(), used_.end(), false)) {
            source_.not_stored(counted(unused, "vertex", "vertices") + " that no face uses");
        }
        for (const std::string& name : materials_.names) scene.materials.push_back(plain_material(name));
        return scene;
    }

    const std::vector<std::string>& libraries() const { return libraries_.names; }

private:
    void read_statement(std::string_view keyword) {
        if (keyword == "v") return read_position();
        if (keyword == "vt") return read_uv();
        if (keyword == "vn") return normals_.values.push_back(read_vector());
        if (keyword == "f" || keyword == "fo") return read_polygon();
        if (keyword == "l") return read_pieces(2);
        if (keyword == "p") return read_pieces(1);
        if (keyword == "o") return begin_object();
        if (keyword == "g") {
            group_ = groups_.number_of(scanner_.name());
            group_has_faces_ = false;
        } else if (keyword == "usemtl") {
            const std::string name = scanner_.name();
            material_ = name.empty() || name == "(null)" ? -1 : int(materials_.number_of(name));
        } else if (keyword == "mtllib") {
            libraries_.number_of(scanner_.name());
        } else if (keyword == "s") {
            smooth_ = scanner_.peek() != "off" && scanner_.peek() != "0";
        } else if (const std::string lower = lower_case(keyword); lower != keyword) {
            read_statement(lower);
        } else if (looks_like_geometry(keyword)) {
            scanner_.fail(in_quotes(keyword) + " needs a plain space after its keyword, and nothing before it");
        } else {
            source_.not_stored("the OBJ statements " + in_quotes(keyword));
        }
    }

    Vec3 read_vector() { return {scanner_.number(), scanner_.number(), scanner_.number()}; }

    // After x, y and z comes nothing, a weight for free-form surfaces, or a colour.
    void read_position() {
        positions_.values.push_back(read_vector());
        scanner_.check(limits::vertices, double(positions_.values.size()));
        Vec4 color{1};
        int count = 0;
        for (; count < 4 && scanner_.has_word(); count++) color[count] = scanner_.number();
        if (count == 2) scanner_.fail("a vertex has 5 numbers; it needs 3, or 6 with a colour");
        if (count < 3) return;
        colors_.resize(positions_.values.size(), Vec4(1));
        colors_.back() = color;
        color_width_ = std::max(color_width_, uint32_t(count));
    }

    void read_uv() {
        const double u = scanner_.number(), v = scanner_.has_word() ? scanner_.number() : 0;
        uvs_.values.emplace_back(u, 1 - v);
        if (scanner_.has_word() && scanner_.number() != 0) source_.not_stored("the third component of UVs");
    }

    // Exporters write `o` and `g` in either order, so a new object ends only a group that was used.
    void begin_object() {
        objects_.push_back(scanner_.name());
        scanner_.check(limits::nodes, double(objects_.size() - 1));
        if (group_has_faces_) group_ = groups_.number_of("");
    }

    void read_corners() {
        corners_.clear();
        for (bool comment = false; !comment && scanner_.has_word();) {
            std::string_view word = scanner_.word();
            comment = word.find('#') != std::string_view::npos;
            if (comment) word = word.substr(0, word.find('#'));
            const auto next_field = [&] {
                const std::string_view field = word.substr(0, word.find('/'));
                word.remove_prefix(std::min(field.size() + 1, word.size()));
                return field;
            };
            ObjCorner& corner = corners_.emplace_back();
            corner.position = positions_.index_of(next_field(), scanner_);
            if (const std::string_view uv = next_field(); !uv.empty()) corner.uv = uvs_.index_of(uv, scanner_);
            if (!word.empty()) corner.normal = normals_.index_of(word, scanner_);
        }
    }

    void read_polygon() {
        read_corners();
        if (corners_.size() < 3) {
            if (scanner_.bytes_left() == 0) scanner_.fail("the file ends in the middle of a face");
            source_.warn("faces with fewer than 3 corners are read as lines and points");
        }
        if (!corners_.empty()) add_face(corners_);
    }

    // A list of points, or a line through its corners.
    void read_pieces(size_t size) {
        read_corners();
        size = std::min(size, corners_.size());
        for (size_t first = 0; size > 0 && first + size <= corners_.size(); first++) {
            add_face(std::span(corners_).subspan(first, size));
        }
    }

    void add_face(std::span<const ObjCorner> corners) {
        ObjBatchKey key{objects_.size() - 1, material_, uint32_t(std::min<size_t>(corners.size(), 3) - 1)};
        key.has_uvs = std::ranges::count(corners, no_index, &ObjCorner::uv) == 0;
        key.has_normals = std::ranges::count(corners, no_index, &ObjCorner::normal) == 0;
        key.group = group_;
        ObjBatch& batch = batch_for(key);
        for (const ObjCorner& corner : corners) {
            const ObjCorner kept{corner.position, key.has_uvs ? corner.uv : no_index,
                                 key.has_normals ? corner.normal : no_index};
            if (kept.uv != corner.uv || kept.normal != corner.normal) {
                source_.not_stored("UVs and normals that only some corners of a face have");
            }
            batch.indices.push_back(batch.vertices.number_of(kept));
        }
        batch.face_sizes.push_back(uint32_t(corners.size()));
        scanner_.check(limits::corners, double(batch.indices.size()));
        if (smooth_ && !key.has_normals) {
            source_.not_stored("smoothing groups");
            smooth_ = false;
        }
        group_has_faces_ = true;
    }

    ObjBatch& batch_for(const ObjBatchKey& key) {
        if (batches_.empty() || batches_[batch_].key != key) {
            const auto [place, added] = batch_places_.try_emplace(key, batches_.size());
            if (added) batches_.push_back({key});
            batch_ = place->second;
        }
        return batches_[batch_];
    }

    // Scanners write vertices and no faces, often with a normal for each.
    void add_point_cloud() {
        const size_t count = positions_.values.size();
        for (uint32_t vertex = 0; vertex < count; vertex++) {
            const ObjCorner corner{vertex, uvs_.values.size() == count ? vertex : no_index,
                                   normals_.values.size() == count ? vertex : no_index};
            add_face({&corner, 1});
        }
    }

    // Some scanners write colours from 0 to 255.
    void scale_byte_colors() {
        const auto whole = [](const Vec4& color) { return color == glm::floor(color); };
        const auto bright = [](const Vec4& color) { return std::max({color.r, color.g, color.b}) > 1; };
        if (std::ranges::all_of(colors_, whole) && std::ranges::any_of(colors_, bright)) {
            for (Vec4& color : colors_) color /= 255;
        }
    }

    Primitive build_primitive(ObjBatch& batch) {
        const std::vector<ObjCorner> vertices = in_file_order(batch);
        Primitive primitive{.indices = std::move(batch.indices), .face_sizes = std::move(batch.face_sizes)};
        primitive.material = batch.key.material;
        primitive.group = groups_.names[batch.key.group];
        primitive.positions.reserve(vertices.size());
        for (const ObjCorner& vertex : vertices) {
            primitive.positions.push_back(positions_.values[vertex.position]);
            used_[vertex.position] = true;
        }
        const auto gather = [&](Semantic semantic, uint32_t width, const auto& pool, uint32_t ObjCorner::*index) {
            Attribute& attribute = primitive.attributes.emplace_back(Attribute{semantic, width});
            attribute.values.reserve(vertices.size() * width);
            for (const ObjCorner& vertex : vertices) {
                for (int axis = 0; axis < int(width); axis++) attribute.values.push_back(pool[vertex.*index][axis]);
            }
        };
        if (batch.key.has_normals) gather(Semantic::normal, 3, normals_.values, &ObjCorner::normal);
        if (batch.key.has_uvs) gather(Semantic::uv, 2, uvs_.values, &ObjCorner::uv);
        if (color_width_ > 0) {
            colors_.resize(positions_.values.size(), Vec4(1));
            gather(Semantic::color, color_width_, colors_, &ObjCorner::position);
        }
        return primitive;
    }

    // Renumbers the batch's vertices by the order of their `v` statements, which is what `--keep order` keeps.
    static std::vector<ObjCorner> in_file_order(ObjBatch& batch) {
        const std::vector<ObjCorner> seen = batch.vertices.take_keys();
        std::vector<uint32_t> order(seen.size()), place(seen.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](uint32_t vertex) { return seen[vertex].position; });
        std::vector<ObjCorner> sorted;
        sorted.reserve(seen.size());
        for (const uint32_t vertex : order) {
            place[vertex] = uint32_t(sorted.size());
            sorted.push_back(seen[vertex]);
        }
        for (uint32_t& index : batch.indices) index = place[index];
        return sorted;
    }

    Scanner scanner_;
    Source& source_;

    ObjPool<Vec3> positions_{"vertex"}, normals_{"normal"};
    ObjPool<Vec2> uvs_{"UV"};
    std::vector<Vec4> colors_;
    uint32_t color_width_ = 0;
    std::vector<bool> used_;

    std::vector<std::string> objects_{""};
    NameList groups_, materials_, libraries_;
    size_t group_ = groups_.number_of("");
    int material_ = -1;
    bool group_has_faces_ = false, smooth_ = false;

    std::vector<ObjCorner> corners_;
    std::vector<ObjBatch> batches_;
    std::map<ObjBatchKey, size_t> batch_places_;
    size_t batch_ = 0;
};

// `mtllib` takes several names, but most exporters write one name with its spaces.
std::vector<std::string> library_names(const std::string& statement) {
    std::vector<std::string> names;
    const std::string lower = lower_case(statement);
    for (size_t start = 0; start < statement.size();) {
        const size_t gap = std::min(lower.find(".mtl ", start), lower.find(".mtl\" ", start));
        const size_t end = gap == std::string::npos ? statement.size() : statement.find(' ', gap);
        std::string& name = names.emplace_back(trimmed(std::string_view(statement).substr(start, end - start)));
        std::erase(name, '"');
        start = end + 1;
    }
    return names;
}

void read_libraries(const std::vector<std::string>& statements, Scene& scene, Source& source) {
    std::vector<bool> defined(scene.materials.size());
    bool all_read = true;
    for (const std::string& statement : statements) {
        for (const std::string& name : library_names(statement)) {
            Path file;
            std::string text;
            try {
                file = source.locate(name, source.path());
                text = about_file(file, [&] { return decode_text(source.read(file)); });
            } catch (const Error& error) {
                source.warn(std::string("the material library ") + error.what());
                all_read = false;
            }
            for (const size_t material : read_mtl(text, file, scene, source)) defined[material] = true;
        }
    }
    for (size_t material = 0; all_read && material < defined.size(); material++) {
        if (!defined[material]) source.warn("no MTL file defines " + in_quotes(scene.materials[material].name));
    }
}

}  // namespace

Scene read_obj(Bytes bytes, Source& source) {
    std::string text = decode_text(std::move(bytes));
    ObjReader reader(text, source);
    reader.read_statements();
    std::string().swap(text);  // make room for the scene
    Scene scene = reader.build_scene();
    read_libraries(reader.libraries(), scene, source);
    return scene;
}

}  // namespace packer
