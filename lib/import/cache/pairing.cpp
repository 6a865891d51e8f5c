#include "lib/import/cache/pairing.h"

#include <fmt/format.h>

#include <algorithm>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/wording.h"
#include "lib/scene/numbering.h"

namespace packer::caches {
namespace {

// For formats that do not keep their author's vertices. Exporters split those at seams, which `joined` undoes.
void number_vertices(Scene& scene, bool joined, SavedVertices& saved) {
    saved = {.conversion = saved.conversion};
    for (Mesh& mesh : scene.meshes) {
        std::vector<Vec3> places;
        for (const Primitive& primitive : mesh.primitives)
            places.insert(places.end(), primitive.positions.begin(), primitive.positions.end());
        const Numbering numbering =
            number_distinct(places.size(), [&](uint32_t vertex) { return joined ? places[vertex] : Vec3(vertex); });
        auto next = numbering.numbers.begin();
        for (Primitive& primitive : mesh.primitives) {
            primitive.cache_points.resize(primitive.positions.size());
            for (uint32_t& point : primitive.cache_points) point = uint32_t(saved.count + *next++);
        }
        saved.runs.push_back({saved.count, numbering.count()});
        saved.count += numbering.count();
    }
}

// The saved vertices that a cache of `count` lists: all, or those of one object.
std::optional<SavedVertices::Run> find_run(const Scene& scene, const SavedVertices& saved, size_t count) {
    if (saved.count == count) return SavedVertices::Run{0, count};
    std::optional<size_t> found;
    for (size_t mesh = 0; mesh < saved.runs.size(); mesh++) {
        if (saved.runs[mesh].count != count) continue;
        if (found && saved.runs[*found].first != saved.runs[mesh].first) {
            throw Error(fmt::format("its {} could be those of the mesh {} or of {}; export that mesh alone",
                                    counted(count, "vertex", "vertices"), in_quotes(scene.meshes[*found].name),
                                    in_quotes(scene.meshes[mesh].name)));
        }
        found = mesh;
    }
    // With one mesh, the vertices that it does not use count too.
    return found && saved.runs.size() > 1 ? std::optional(saved.runs[*found]) : std::nullopt;
}

SavedVertices::Run choose_run(Scene& scene, size_t count, Source& source) {
    SavedVertices& saved = source.saved_vertices();
    const bool knows_order = saved.count > 0;
    if (!knows_order) number_vertices(scene, false, saved);
    if (const auto run = find_run(scene, saved, count)) return *run;
    std::string counts = with_commas(saved.count);
    if (!knows_order) {
        const size_t split_count = saved.count;
        number_vertices(scene, true, saved);
        if (const auto run = find_run(scene, saved, count)) return *run;
        if (saved.count != split_count) counts += ", at " + counted(saved.count, "place");
    }
    if (scene.meshes.size() > 1)
        counts += ", and none of its " + with_commas(scene.meshes.size()) + " meshes has as many as the frame";
    throw Error(fmt::format("its first frame has {}, but {} has {}", counted(count, "vertex", "vertices"),
                            source.path().string(), counts));
}

}  // namespace

std::vector<PairedMesh> pair_vertices(Scene& scene, const Frames& frames, Source& source) {
    const SavedVertices::Run run = choose_run(scene, frames.vertex_count(), source);
    const SavedVertices& saved = source.saved_vertices();
    std::vector<PairedMesh> paired;
    for (size_t mesh = 0; mesh < scene.meshes.size(); mesh++) {
        const SavedVertices::Run& own = saved.runs[mesh];
        const bool is_listed =
            own.count > 0 && own.first >= run.first && own.first + own.count <= run.first + run.count;
        if (is_listed) paired.push_back({mesh, Mat4(saved.conversion) * own.placement});
        for (Primitive& primitive : scene.meshes[mesh].primitives) {
            if (!is_listed) primitive.cache_points.clear();
            for (uint32_t& point : primitive.cache_points) point -= uint32_t(run.first);
        }
    }
    if (run.count != saved.count) {
        source.warn(frames.first_file, "it has as many vertices as the mesh " +
                                           in_quotes(scene.meshes[paired.front().mesh].name) + ", and moves no other");
    }
    return paired;
}

}  // namespace packer::caches
