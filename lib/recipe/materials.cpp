// The definitions of textures and materials.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "lib/recipe/statements.h"

namespace packer::recipe {
namespace {

uint32_t side_of_texture(const Arguments& arguments, uint32_t lane) {
    constexpr uint32_t usual_side = 512;
    if (!arguments.has("size")) return usual_side;
    const float side = arguments.constant("size", number_only | vec2_only)[lane];
    if (side < 1 || side != std::floor(side)) arguments.refuse("size", "a size is in whole pixels, and at least 1");
    return uint32_t(side);
}

// What a height map's black stands for, and how far its white is above that.
struct Relief {
    float lowest, depth;
};

// From points in Roberts's R2 sequence, which no pattern of the formula lines up with as it could with a grid. Both
// ends are rounded outwards, to the third digit of the depth, so that they cost few bytes.
Relief measure_relief(Bytecode height) {
    constexpr int samples = 1 << 16;
    double low = INFINITY, high = -INFINITY;
    for (int sample = 0; sample < samples; sample++) {
        const Vec2 uv = glm::fract(0.5 + double(sample) * Vec2(0.7548776662466927, 0.5698402909980532));
        const double value =
            pk::recipe::number_at(view_of(height), pk::recipe::Inputs{.uv = {float(uv.x), float(uv.y)}});
        low = std::min(low, value), high = std::max(high, value);
    }
    if (high - low < 1e-9) return {float(low), 0};
    double step = 1e-12;
    while (1000 * step < high - low) step *= 10;
    const double first = std::floor(low / step + 1e-3), last = std::ceil(high / step - 1e-3);
    return {float(first * step), float((last - first) * step)};
}

// The texture that draws a height in grey.
Step grey_heights(Terms& terms, Step step, const Relief& relief, const Place& place) {
    Bytecode& code = step.formulas[0];
    step.verb = Verb::texture;
    if (relief.depth == 0) {
        code = {terms.constant(1.0f)->instruction};
        return step;
    }
    if (relief.lowest != 0)
        code.insert(code.end(), {terms.constant(relief.lowest)->instruction, {Operation::subtract}});
    code.insert(code.end(), {terms.constant(relief.depth)->instruction, {Operation::divide}});
    uint32_t depth = 0, deepest = 0;
    for (const Instruction& instruction : code)
        deepest = std::max(deepest, depth += 1 - arity_of(instruction.operation));
    if (code.size() > pk::recipe::max_instructions || deepest >= pk::recipe::max_stack_depth)
        fail(place, "this texture's formula is too large for a height map", "leave room for four more operations");
    return step;
}

// glTF has no height map, so it travels in an extension. Materials share its image.
void add_height_map(Parser& parser, Draft& draft, const Token& name, Material& material) {
    const int normal_map = int(draft.find(name, "texture"));
    const Output source = draft.outputs[draft.scene.images[normal_map].item];
    const Step& heights = source.program.steps[0];
    if (heights.verb != Verb::normal_map)
        fail(name.place, name.described() + " has no heights", "give that texture a `height` in place of its `color`");
    if (std::ranges::count(material.textures, Slot::normal, &Texture::slot) == 0)
        material.textures.push_back({Slot::normal, normal_map});

    Token grey = name;
    grey.text += ".height";
    if (!draft.names.contains(grey.text)) {
        const Relief relief = measure_relief(heights.formulas[0]);
        draft.define(grey, "height map", draft.height_maps.size());
        draft.height_maps.push_back(
            {.slot = Slot::extension, .image = int(draft.scene.images.size()), .strength = relief.depth});
        draft.scene.images.push_back({.name = source.named ? grey.text : "", .item = int(draft.outputs.size())});
        draft.outputs.push_back({Output::Kind::texture,
                                 grey.text,
                                 source.named,
                                 {{grey_heights(parser.terms(), heights, relief, name.place)}}});
    }
    const Texture& texture = draft.height_maps[draft.find(grey, "height map")];
    material.gltf = fmt::format(R"({{"PACKER_height":{{"texture":{{"index":{}}},"depth":{}}}}})",
                                material.textures.size(), float(texture.strength));
    material.textures.push_back(texture);
}

}  // namespace

void read_texture(Parser& parser, Draft& draft, const Heading& heading) {
    Arguments arguments(parser, heading.keyword, "texture size PIXELS color COLOR height HEIGHT");
    arguments.read_block();
    const bool is_normal_map = arguments.has("height");
    if (is_normal_map == arguments.has("color"))
        arguments.refuse("height", "a texture needs either a `color` or a `height`");
    const std::string option = is_normal_map ? "height" : "color";
    const Term formula =
        arguments.formula(option, is_normal_map ? number_only : number_or_vec3 | vec4_only, input_set(Input::uv));
    const Step step = {is_normal_map ? Verb::normal_map : Verb::texture,
                       arguments.place("size"),
                       {side_of_texture(arguments, 0), side_of_texture(arguments, 1)},
                       {emit(formula, arguments.place(option))}};
    draft.define(heading.name, "texture", draft.scene.images.size());
    draft.scene.images.push_back({.name = heading.stored_name(), .item = int(draft.outputs.size())});
    draft.outputs.push_back({Output::Kind::texture, heading.name.text, heading.named, {{step}}});
}

void read_material(Parser& parser, Draft& draft, const Heading& heading) {
    Arguments arguments(parser, heading.keyword,
                        "material color COLOR metallic SHARE roughness SHARE emissive COLOR color_map <texture> "
                        "metallic_roughness_map <texture> normal_map <texture> occlusion_map <texture> "
                        "emissive_map <texture> height_map <texture> double_sided cutout transparent");
    arguments.read_block();
    const auto color = [&](const std::string& option, WidthSet widths, double otherwise) {
        if (!arguments.has(option)) return Vec4(Vec3(otherwise), 1);
        const Value value = arguments.constant(option, widths);
        const Vec4 lanes = {value[0], value[1], value[2], value.width == 4 ? value[3] : 1};
        if (lanes != glm::clamp(lanes, 0.0, 1.0)) arguments.refuse(option, "a colour's numbers go from 0 to 1");
        return lanes;
    };
    Material material = {.name = heading.stored_name(),
                         .base_color = color("color", number_or_vec3 | vec4_only, 1),
                         .emissive = color("emissive", number_or_vec3, arguments.has("emissive_map")),
                         .metallic = arguments.number("metallic", 0, 1, arguments.has("metallic_roughness_map")),
                         .roughness = arguments.number("roughness", 0, 1, 1),
                         .double_sided = arguments.has("double_sided")};
    if (arguments.has("cutout") && arguments.has("transparent"))
        arguments.refuse("", "choose `cutout` or `transparent`");
    if (arguments.has("cutout")) material.alpha_mode = AlphaMode::mask;
    if (arguments.has("transparent")) material.alpha_mode = AlphaMode::blend;
    const std::pair<const char*, Slot> maps[] = {{"color_map", Slot::base_color},
                                                 {"metallic_roughness_map", Slot::metallic_roughness},
                                                 {"normal_map", Slot::normal},
                                                 {"occlusion_map", Slot::occlusion},
                                                 {"emissive_map", Slot::emissive}};
    for (const auto& [option, slot] : maps) {
        if (arguments.has(option))
            material.textures.push_back({slot, int(draft.find(arguments.token(option), "texture"))});
    }
    if (arguments.has("height_map")) add_height_map(parser, draft, arguments.token("height_map"), material);
    draft.define(heading.name, "material", draft.scene.materials.size());
    draft.scene.materials.push_back(material);
}

}  // namespace packer::recipe
