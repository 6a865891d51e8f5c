#include "lib/recipe/compile.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/base/text.h"
#include "lib/base/wording.h"
#include "lib/recipe/seed_errors.h"
#include "lib/recipe/skin_fit.h"

namespace packer {
namespace recipe {
namespace {

// Gives a cloth that collides with bones the radii that fit its body.
void fit_spheres(Draft& draft, Output& output, const RecipeOptions& options) {
    Step& last = output.program.steps.back();
    if (last.verb != Verb::cloth || last.numbers[0] != uint32_t(pk::recipe::Collider::bones)) return;
    Linked body = link(draft, draft.pieces[last.piece], options);
    last.tables[1] =
        fit_radii(draft.scene, output.program.needs.skin, rehearse(body, draft.scene, options.step_limit).mesh);
}

// Makes the mesh again from seeds that keep their weights, to see how far the automatic ones are from those.
std::vector<std::string> report_skinning(const Draft& draft, const Output& output, const Linked& linked,
                                         const RecipeOptions& options) {
    const int skin = output.program.needs.skin;
    if (skin < 0 || std::ranges::count(linked.steps, Verb::skin, &Step::verb) == 0) return {};
    bool has_weights = false;
    for (const Step& step : linked.steps) {
        if (step.seed && !step.seed->suits(draft.rigs[skin])) return {};
        has_weights |= step.seed && step.seed->has_weights();
    }
    if (!has_weights) return {};
    Piece piece = output.program;
    piece.needs.own_weights = true;
    Linked with_weights = link(draft, piece, options);
    std::vector<std::string> lines;
    for (const Reskinning& reskinning : rehearse(with_weights, draft.scene, options.step_limit).reskinnings) {
        const SkinDifference difference = compare_weights(draft.scene, skin, reskinning);
        if (difference.poses == 0) continue;
        Box box;
        for (const Vec3& position : reskinning.positions) box.add(position);
        lines.push_back(
            fmt::format("{}: in {} poses, the skin of line {} is {:.3g} from the file's own on average ({:.2g}% of its "
                        "size), and {:.3g} at most",
                        output.name, difference.poses, reskinning.place.line, difference.mean,
                        100 * difference.mean / box.longest_side(), difference.worst));
    }
    return lines;
}

std::string describe(const Output& output, const Mesh& mesh) {
    const Step& last = output.program.steps.back();
    if (output.kind == Output::Kind::terrain) return "a terrain";
    if (output.kind == Output::Kind::particles) return counted(last.numbers[0], "particle", "particles");
    if (output.kind == Output::Kind::texture)
        return fmt::format("a texture of {} x {}", last.numbers[0], last.numbers[1]);
    if (output.kind == Output::Kind::camera)
        return "a camera path of " + counted(last.tables[0].digits.size(), "key", "keys");
    size_t vertices = 0, faces = 0, corners = 0;
    for (const Primitive& primitive : mesh.primitives) {
        vertices += primitive.positions.size();
        faces += primitive.face_sizes.size();
        corners += primitive.indices.size();
    }
    return counted(vertices, "vertex", "vertices") + ", " +
           (output.program.strands ? counted(faces, "segment", "segments")
                                   : counted(corners - 2 * faces, "triangle", "triangles"));
}

// A scene without nodes shows all its meshes, so one that shows none needs a node too.
void show_meshes(const std::vector<Output>& outputs, Scene& scene) {
    if (scene.nodes.empty() && std::ranges::none_of(outputs, &Output::scattered)) return;
    for (size_t index = 0; index < outputs.size(); index++) {
        if (outputs[index].kind == Output::Kind::mesh && !outputs[index].scattered)
            scene.nodes.push_back({.mesh = int(index), .skin = outputs[index].program.needs.skin});
    }
    if (scene.nodes.empty()) scene.nodes.emplace_back();
}

CompiledRecipe compile_text(const std::string& text, const Path& path, const RecipeOptions& options) {
    Draft draft = read_recipe(text, path, {.allow_outside = options.allow_outside});
    CompiledRecipe compiled;
    std::vector<Linked> programs;
    double loading_steps = 0;
    for (Output& output : draft.outputs) {
        fit_spheres(draft, output, options);
        programs.push_back(link(draft, output.program, options));
        check_limits(programs.back(), draft.scene, options.step_limit, loading_steps);
    }
    std::vector<Mesh> meshes;
    std::vector<std::string> names;
    for (size_t index = 0; index < programs.size(); index++) {
        const Output& output = draft.outputs[index];
        Rehearsal rehearsal = rehearse(programs[index], draft.scene, options.step_limit);
        for (const std::string& warning : rehearsal.warnings) {
            if (std::ranges::count(compiled.warnings, warning) == 0) compiled.warnings.push_back(warning);
        }
        measure_seeds(programs[index], rehearsal.mesh, draft.scene, options.step_limit, compiled.seeds);
        compiled.report.push_back(output.name + ": " + describe(output, rehearsal.mesh));
        for (const std::string& line : rehearsal.scatters) compiled.report.push_back(output.name + ": " + line);
        for (const std::string& line : report_skinning(draft, output, programs[index], options))
            compiled.report.push_back(line);
        rehearsal.mesh.name = names.emplace_back(output.named ? output.name : "");
        meshes.push_back(std::move(rehearsal.mesh));
    }
    draft.scene.meshes = std::move(meshes);
    show_meshes(draft.outputs, draft.scene);

    Imported read = draft.source.finish(std::move(draft.scene));
    compiled.scene = std::move(read.scene);
    compiled.files = std::move(read.files);
    compiled.warnings.insert(compiled.warnings.begin(), read.warnings.begin(), read.warnings.end());
    compiled.items = [programs, names](const RecipeOffsets& offsets) {
        std::vector<Item> items;
        for (size_t index = 0; index < programs.size(); index++)
            items.push_back(make_item(programs[index], names[index], offsets));
        return items;
    };
    return compiled;
}

}  // namespace
}  // namespace recipe

CompiledRecipe compile_recipe(const Path& path, const RecipeOptions& options) {
    return recipe::compile_text(read_text(path), path, options);
}

CompiledRecipe compile_recipe(ByteView text, const Path& path, const RecipeOptions& options) {
    return recipe::compile_text(about_file(path,
                                           [&] {
                                               return decode_text({text.begin(), text.end()});
                                           }),
                                path, options);
}

}  // namespace packer
