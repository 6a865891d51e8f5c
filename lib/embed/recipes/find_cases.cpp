#include "lib/embed/recipes/find_cases.h"

#include <algorithm>
#include <set>
#include <span>
#include <vector>

namespace packer {
namespace {

using pk::recipe::Case;
using pk::recipe::Command;
using pk::recipe::Input;
using pk::recipe::Verb;

uint32_t case_if(bool condition, Case met) { return uint32_t(condition) << uint32_t(met); }

uint32_t polygon_cases(const Command& command) {
    const auto& [points, sizes, corners, uvs] = command.tables;
    std::set<std::pair<int32_t, int32_t>> edges;
    const int32_t* face = corners.digits;
    for (const int32_t size : std::span(sizes.digits, sizes.rows)) {
        for (int32_t corner = 0; corner < size; corner++) edges.emplace(face[corner], face[(corner + 1) % size]);
        face += size;
    }
    const bool has_twins = std::ranges::any_of(edges, [&](const auto& edge) {
        return edges.contains({edge.second, edge.first});
    });
    const std::set<int32_t> used(static_cast<const int32_t*>(corners.digits), face);
    return case_if(has_twins, Case::inline_twins) | case_if(used.size() < points.rows, Case::unused_points);
}

uint32_t formula_cases(const pk::recipe::Formula& formula) {
    using pk::recipe::Operation;
    uint32_t cases = 0;
    for (const pk::recipe::Instruction& instruction : std::span(formula.instructions, formula.length)) {
        cases |= case_if(instruction.operation == Operation::fbm_gradient, Case::gradients);
        if (instruction.operation != Operation::input) continue;
        const Input input = Input(instruction.operand);
        cases |= case_if(input == Input::normal, Case::vertex_normals) |
                 case_if(input == Input::index, Case::vertex_indices) |
                 case_if(input == Input::color, Case::vertex_colors);
    }
    return cases;
}

uint32_t command_cases(const Command& command) {
    uint32_t cases = case_if(command.verb == Verb::normal_map, Case::normal_maps) |
                     case_if(command.verb == Verb::normals && command.numbers[0] != 0, Case::creases);
    if (command.verb == Verb::polygons) cases |= polygon_cases(command);
    for (const pk::recipe::Formula& formula : command.formulas) cases |= formula_cases(formula);
    return cases;
}

bool splits_vertices(const pk::recipe::Shape& shape, const pk::recipe::Loaded& loaded) {
    if (loaded.vertex_count != shape.vertex_count) return true;
    std::vector<bool> seen(shape.vertex_count);
    for (const uint32_t source : std::span(loaded.vertices.sources, loaded.vertex_count)) seen[source] = true;
    return std::ranges::count(seen, false) != 0;
}

}  // namespace

uint32_t find_cases(const pk::recipe::Outcome& outcome) {
    const auto& [program, shape, loaded] = outcome;
    uint32_t cases = 0;
    for (const Command& command : std::span(program.commands, program.command_count)) cases |= command_cases(command);
    if (!shape) return cases;
    const bool is_uniform = loaded.mesh->primitive_count == 1 && loaded.mesh->primitives->face_size != 0;
    return cases | case_if(program.textured, Case::uvs) | case_if(program.colored, Case::colors) |
           case_if(!program.colored, Case::no_colors) | case_if(!loaded.vertices.normals, Case::no_normals) |
           case_if(splits_vertices(*shape, loaded), Case::split_vertices) |
           case_if(3 * shape->vertex_count > 2 * shape->corner_count, Case::loose_faces) |
           case_if(program.numbered, Case::numbered_copies) |
           case_if(loaded.kind == PK_STREWN_MESH, Case::strewn_meshes) | case_if(!is_uniform, Case::mixed_faces);
}

}  // namespace packer
