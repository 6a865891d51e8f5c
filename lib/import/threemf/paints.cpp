#include "lib/import/threemf/paints.h"

#include <algorithm>
#include <charconv>

#include "lib/base/srgb.h"
#include "lib/base/text.h"
#include "lib/import/common/mtl.h"

namespace packer::threemf {
namespace {

// From "#RRGGBB" or "#RRGGBBAA" in sRGB.
Vec4 read_color(Xml element, std::string_view attribute) {
    const std::string_view text = element.attribute(attribute);
    uint32_t bits = 0;
    const char* const end = text.data() + text.size();
    const bool has_form = text.starts_with('#') && (text.size() == 7 || text.size() == 9);
    if (!has_form || std::from_chars(text.data() + 1, end, bits, 16).ptr != end) {
        element.fail(in_quotes(text) + " is not a colour such as #FF8000");
    }
    if (text.size() == 7) bits = bits << 8 | 255;
    const auto channel = [&](int shift) { return (bits >> shift & 255) / 255.0; };
    return {srgb_to_linear(channel(24)), srgb_to_linear(channel(16)), srgb_to_linear(channel(8)), channel(0)};
}

Material base_material(Xml base) {
    Material material = plain_material(to_utf8(base.attribute("name")));
    if (!base.attribute("displaycolor").empty()) material.base_color = read_color(base, "displaycolor");
    // Some programs leave the alpha at 0, and what is printed is never unseen.
    if (material.base_color.a == 0) material.base_color.a = 1;
    if (material.base_color.a < 1) material.alpha_mode = AlphaMode::blend;
    return material;
}

uint32_t wrap_for(std::string_view style) {
    if (style == "clamp" || style == "none") return Texture::clamp_to_edge;
    return style == "mirror" ? Texture::mirrored_repeat : Texture::repeat;
}

}  // namespace

const std::vector<Paint>& Palette::group(Xml element) {
    const auto found = groups_.find(element);
    return found != groups_.end() ? found->second : groups_.emplace(element, read_group(element)).first->second;
}

std::vector<Paint> Palette::read_group(Xml element) {
    if (!element.attribute("displaypropertiesid").empty()) package_.source().not_stored("display properties");
    if (element.tag() == "texture2dgroup") return read_textured(element);
    if (element.tag() == "compositematerials") return read_composites(element);
    if (element.tag() == "multiproperties") return read_layered(element);
    std::vector<Paint> paints;
    if (element.tag() == "basematerials") {
        for (const Xml base : element.children("base")) paints.push_back({add_material(base_material(base))});
    } else if (element.tag() == "colorgroup") {
        for (const Xml color : element.children("color")) paints.push_back({.color = read_color(color, "color")});
    } else {
        package_.source().not_stored("properties of the kind " + in_quotes(element.tag()));
    }
    return paints;
}

std::vector<Paint> Palette::read_textured(Xml element) {
    const Xml texture = package_.resource(element.count("texid"), element, "texture2d");
    const auto [material, added] = textured_materials_.try_emplace(texture);
    if (added) material->second = add_textured_material(texture);
    std::vector<Paint> paints;
    for (const Xml place : element.children("tex2coord")) {
        paints.push_back({.material = material->second, .uv = Vec2(place.number("u"), 1 - place.number("v"))});
    }
    return paints;
}

// Each is shown in the colours of its base materials, mixed by their shares.
std::vector<Paint> Palette::read_composites(Xml element) {
    const std::vector<Paint>& bases = group(package_.resource(element.count("matid"), element, "basematerials"));
    std::vector<Vec4> colors;
    Vec4 even_mix{0};
    for (const std::string_view index : words_of(element.attribute("matindices"))) {
        colors.push_back(
            color_of(bases[element.checked_index(int64_t(element.count_in(index)), bases.size(), "material")]));
        even_mix += (colors.back() - even_mix) / double(colors.size());
    }
    std::vector<Paint> paints;
    for (const Xml composite : element.children("composite")) {
        const std::vector<std::string_view> shares = words_of(composite.attribute("values"));
        Vec4 mix{0};
        double sum = 0;
        for (size_t base = 0; base < std::min(shares.size(), colors.size()); base++) {
            const double share = std::max(composite.number_in(shares[base]), 0.0);
            mix += share * colors[base];
            sum += share;
        }
        paints.push_back({.color = sum > 0 ? mix / sum : even_mix});
    }
    return paints;
}

// Colours are blended here. A texture can only cover what is under it, or be multiplied by it.
std::vector<Paint> Palette::read_layered(Xml element) {
    constexpr Limit most_layers{64, "layers of properties"};
    std::vector<const std::vector<Paint>*> layers;
    for (const std::string_view id : words_of(element.attribute("pids"))) {
        const Xml layer = package_.resource(element.count_in(id), element);
        if (layer.tag() == element.tag()) element.fail("it has <multiproperties> among its layers");
        layers.push_back(&group(layer));
        element.check(most_layers, double(layers.size()));
    }
    const std::vector<std::string_view> methods = words_of(element.attribute("blendmethods"));
    std::vector<Paint> paints;
    for (const Xml multi : element.children("multi")) {
        const std::vector<std::string_view> indices = words_of(multi.attribute("pindices"));
        Paint blend;
        Vec3 color{1};
        for (size_t layer = 0; layer < layers.size(); layer++) {
            const size_t index = layer < indices.size() ? multi.count_in(indices[layer]) : 0;
            const Paint& paint =
                (*layers[layer])[multi.checked_index(int64_t(index), layers[layer]->size(), "property")];
            const bool multiplies = layer > 0 && layer <= methods.size() && methods[layer - 1] == "multiply";
            if (layer > 0 && (paint.uv ? blend.uv || !multiplies : blend.uv && !multiplies)) {
                package_.source().not_stored("what shows through or covers a texture");
            }
            if (paint.uv) {
                blend = paint;
                if (!multiplies) color = Vec3(1);
            } else if (multiplies) {
                color *= Vec3(color_of(paint));
            } else if (!blend.uv) {
                color = glm::mix(color, Vec3(color_of(paint)), layer > 0 ? color_of(paint).a : 1);
            }
        }
        blend.color = Vec4(color, 1);
        paints.push_back(blend);
    }
    return paints;
}

int Palette::add_material(Material material) {
    scene_.materials.push_back(std::move(material));
    return int(scene_.materials.size()) - 1;
}

int Palette::add_textured_material(Xml texture) {
    const std::string path = to_utf8(texture.attribute("path"));
    Material material = plain_material(path_in_model(path).stem().string());
    const std::optional<size_t> file = package_.find(texture);
    if (!file) {
        package_.source().warn("the image " + in_quotes(path) + " is missing");
        return add_material(std::move(material));
    }
    const auto [image, added] = images_.try_emplace(*file, int(scene_.images.size()));
    if (added) scene_.images.push_back({material.name, package_.read(*file)});
    material.textures.push_back({.image = image->second,
                                 .wrap_s = wrap_for(texture.attribute("tilestyleu")),
                                 .wrap_t = wrap_for(texture.attribute("tilestylev")),
                                 .mag_filter = texture.attribute("filter") == "nearest" ? Texture::nearest : 0});
    return add_material(std::move(material));
}

Vec4 Palette::color_of(const Paint& paint) const {
    return paint.color ? *paint.color : scene_.materials[paint.material].base_color;
}

}  // namespace packer::threemf
