// Wavefront OBJ. Each object becomes a node and a mesh, and each batch of its faces a primitive.
#include <algorithm>
#include <numeric>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/wording.h"
#include "lib/import/common/colors.h"
#include "lib/import/common/mtl.h"
#include "lib/import/common/readers.h"
#include "lib/import/obj_statements.h"
#include "lib/scene/drop_unused.h"

namespace packer {
namespace {

// Renumbers the batch's vertices by the order of their `v` statements, which is what `--keep order` keeps.
std::vector<ObjCorner> in_file_order(ObjBatch& batch) {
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

Primitive build_primitive(const ObjFile& file, ObjBatch& batch, std::vector<bool>& used, bool for_cache) {
    const std::vector<ObjCorner> vertices = in_file_order(batch);
    Primitive primitive{.indices = std::move(batch.indices), .face_sizes = std::move(batch.face_sizes)};
    primitive.material = batch.key.material;
    primitive.group = file.groups[batch.key.group];
    primitive.positions.reserve(vertices.size());
    for (const ObjCorner& vertex : vertices) {
        primitive.positions.push_back(file.positions[vertex.position]);
        used[vertex.position] = true;
        if (for_cache) primitive.cache_points.push_back(vertex.position);
    }
    const auto gather = [&](Semantic semantic, uint32_t width, auto row_of) {
        Attribute& attribute = primitive.attributes.emplace_back(Attribute{semantic, width});
        attribute.values.reserve(vertices.size() * width);
        for (const ObjCorner& vertex : vertices) {
            for (int axis = 0; axis < int(width); axis++) attribute.values.push_back(row_of(vertex)[axis]);
        }
    };
    if (batch.key.has_normals)
        gather(Semantic::normal, 3, [&](const ObjCorner& at) { return file.normals[at.normal]; });
    if (batch.key.has_uvs) gather(Semantic::uv, 2, [&](const ObjCorner& at) { return file.uvs[at.uv]; });
    if (const std::optional<Attribute>& colors = file.colors) {
        gather(Semantic::color, colors->width, [&](const ObjCorner& at) { return colors->row(at.position); });
    }
    return primitive;
}

// An object's `v` statements are those from the first that it uses to the last.
SavedVertices::Run run_of_object(const Mesh& mesh) {
    uint32_t first = no_index, last = 0;
    for (const Primitive& primitive : mesh.primitives) {
        first = std::min(first, primitive.cache_points.front());
        last = std::max(last, primitive.cache_points.back());
    }
    return {first, size_t(last) - first + 1};
}

Scene build_objects(ObjFile& file, Source& source) {
    Scene scene;
    const bool for_cache = source.options().cache.has_value();
    std::vector<bool> used(file.positions.size());
    for (size_t index = 0; index < file.batches.size(); index++) {
        const size_t object = file.batches[index].key.object;
        if (index == 0 || object != file.batches[index - 1].key.object) {
            scene.nodes.push_back({.name = file.objects[object], .mesh = int(scene.meshes.size())});
            scene.meshes.push_back({.name = file.objects[object]});
        }
        scene.meshes.back().primitives.push_back(build_primitive(file, file.batches[index], used, for_cache));
    }
    if (for_cache) {
        source.saved_vertices().count = file.positions.size();
        for (const Mesh& mesh : scene.meshes) source.saved_vertices().runs.push_back(run_of_object(mesh));
    }
    if (file.objects.size() == 1) scene.nodes.clear();
    if (const size_t unused = std::count(used.begin(), used.end(), false)) {
        source.not_stored(counted(unused, "vertex", "vertices") + " that no face uses");
    }
    return scene;
}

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
    if (!all_read) return;
    for (size_t material = 0; material < defined.size(); material++) {
        if (!defined[material]) source.warn("no MTL file defines " + in_quotes(scene.materials[material].name));
    }
}

}  // namespace

Scene read_obj(Bytes bytes, Source& source) {
    ObjFile file;
    {
        const std::string text = decode_text(std::move(bytes));  // freed before the scene is built
        file = read_obj_statements(text, source);
    }
    Scene scene = build_objects(file, source);
    for (const std::string& name : file.materials) scene.materials.push_back(plain_material(name));
    read_libraries(file.libraries, scene, source);
    drop_unused_images(scene);  // those that were merged into others
    reveal_if_invisible(scene, source);
    return scene;
}

}  // namespace packer
