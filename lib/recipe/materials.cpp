// The definitions of textures and materials.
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
                        "emissive_map <texture> double_sided cutout transparent");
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
    draft.define(heading.name, "material", draft.scene.materials.size());
    draft.scene.materials.push_back(material);
}

}  // namespace packer::recipe
