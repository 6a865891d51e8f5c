// Materials, with their textures and samplers.
#include "formats/extras/glb/document/attributes.h"

namespace pk::glb {
namespace {

constexpr uint32_t repeat_wrap = 10497;

float within_one(float value) { return clamped(value, 0.0f, 1.0f); }

// A transform may choose another set than its texture does.
uint32_t uv_set_read_by(const pk_texture& texture) {
    const int32_t set = parse_json(texture.gltf).at("/KHR_texture_transform/texCoord").index();
    return set < 0 ? least(texture.uv_set, UINT32_MAX - 1) : uint32_t(set);
}

bool has_image(const Document& document, const pk_texture& texture) {
    return texture.image >= 0 && document.images[texture.image].index >= 0;
}

// A material may not name UVs that its primitive lacks.
bool is_written(const Document& document, const pk_texture& texture, const Fitting& fitting) {
    return has_image(document, texture) && uv_set_read_by(texture) < fitting.uv_sets;
}

// Null for a format that needs none.
const char* extension_for(pk_image_format format) {
    if (format == PK_WEBP) return "EXT_texture_webp";
    if (format == PK_AVIF) return "EXT_texture_avif";
    return format == PK_KTX2 ? "KHR_texture_basisu" : nullptr;
}

// -1 if it would say nothing.
int32_t add_sampler(Document& document, const pk_texture& texture, Json carried) {
    if (!texture.mag_filter && !texture.min_filter && texture.wrap_s == repeat_wrap && texture.wrap_t == repeat_wrap &&
        !carried.is_object())
        return -1;
    JsonWriter& json = document.aside;
    return int32_t(document.add_once(List::samplers, [&] {
        if (texture.mag_filter) json.whole("magFilter", texture.mag_filter);
        if (texture.min_filter) json.whole("minFilter", texture.min_filter);
        if (texture.wrap_s != repeat_wrap) json.whole("wrapS", texture.wrap_s);
        if (texture.wrap_t != repeat_wrap) json.whole("wrapT", texture.wrap_t);
        copy_own_parts(json, carried);
    }));
}

uint32_t add_texture(Document& document, const pk_texture& texture, Json carried) {
    const int32_t sampler = add_sampler(document, texture, carried["sampler"]);
    const ImagePlan& image = document.images[texture.image];
    const char* extension = extension_for(image.format);
    if (extension) document.lists.add_once(List::required_extensions, text_of(extension));
    JsonWriter& json = document.aside;
    return document.add_once(List::textures, [&] {
        if (sampler >= 0) json.whole("sampler", uint32_t(sampler));
        if (!extension) json.whole("source", uint32_t(image.index));
        if (!carried.at("/texture/extras").is_empty()) json.raw("extras", carried.at("/texture/extras"));
        json.object("extensions", [&] {
            for (const Member& member : Members{carried.at("/texture/extensions").if_object()})
                json.raw(nullptr, {member.key.begin, member.value.end});
            if (extension) json.object(extension, [&] { json.whole("source", uint32_t(image.index)); });
        });
    });
}

// The members of the object that refers to a texture.
void write_reference(Document& document, const pk_texture& texture, const Fitting& fitting, bool names_set) {
    JsonWriter& json = document.json;
    const Json carried = parse_json(texture.gltf).if_object();
    json.whole("index", add_texture(document, texture, carried));
    const uint32_t set = texture.uv_set < fitting.uv_sets ? texture.uv_set : uv_set_read_by(texture);
    if (set > 0 || names_set) json.whole("texCoord", set);
    if (texture.strength != 1 && texture.slot == PK_NORMAL_MAP) json.real("scale", texture.strength);
    if (texture.strength != 1 && texture.slot == PK_OCCLUSION_MAP) json.real("strength", within_one(texture.strength));
    carry(document, "extras", carried["extras"]);
    json.object("extensions", [&] {
        for (const Member& member : Members{carried}) {
            const Json& key = member.key;
            if (!key.is("extras") && !key.is("texture") && !key.is("sampler") && !key.is("image"))
                carry(document, member);
        }
    });
}

void write_map(Document& document, const char* key, pk_slot slot, const Fitting& fitting) {
    const pk_material& material = document.material(fitting.material);
    for (const pk_texture& texture : Span(material.textures, material.texture_count)) {
        if (texture.slot == slot && is_written(document, texture, fitting))
            return document.json.object(key, [&] { write_reference(document, texture, fitting, false); });
    }
}

void write_flat_map(Document& document) {
    const uint32_t image = add_flat_normal_map(document);
    document.json.object("normalTexture", [&] {
        document.json.whole("index", document.add_once(List::textures, [&] { document.aside.whole("source", image); }));
        document.json.whole("scale", 0);
    });
}

void write_metal_and_roughness(Document& document, const pk_material& material, const Fitting& fitting, Json carried) {
    JsonWriter& json = document.json;
    float color[4];
    for (uint32_t i = 0; i < 4; i++) color[i] = within_one(material.base_color[i]);
    if (color[0] + color[1] + color[2] + color[3] != 4) json.reals("baseColorFactor", color, 4);
    if (material.metallic != 1) json.real("metallicFactor", within_one(material.metallic));
    if (material.roughness != 1) json.real("roughnessFactor", within_one(material.roughness));
    write_map(document, "baseColorTexture", PK_BASE_COLOR_MAP, fitting);
    write_map(document, "metallicRoughnessTexture", PK_METALLIC_ROUGHNESS_MAP, fitting);
    for (const Member& member : Members{carried.if_object()}) {
        if (member.key.is("extras") || member.key.is("extensions")) carry(document, member, &fitting);
    }
}

void write_material(Document& document, const Fitting& fitting) {
    JsonWriter& json = document.json;
    const pk_material& material = document.material(fitting.material);
    const Json carried = parse_json(material.gltf).if_object();
    write_name(document, material.name, material.extras);
    json.object("pbrMetallicRoughness",
                [&] { write_metal_and_roughness(document, material, fitting, carried["pbrMetallicRoughness"]); });
    write_map(document, "normalTexture", PK_NORMAL_MAP, fitting);
    if (document.materials[fitting.material].gets_flat_map && fitting.uv_sets > 0) write_flat_map(document);
    write_map(document, "occlusionTexture", PK_OCCLUSION_MAP, fitting);
    write_map(document, "emissiveTexture", PK_EMISSIVE_MAP, fitting);

    const float glow = greatest(greatest(material.emissive[0], material.emissive[1]), material.emissive[2]);
    json.array("emissiveFactor", [&] {
        for (uint32_t i = 0; glow > 0 && i < 3; i++)
            json.real(nullptr, within_one(material.emissive[i] / greatest(glow, 1.0f)));
    });
    if (material.alpha_mode != PK_OPAQUE) json.string("alphaMode", material.alpha_mode == PK_MASK ? "MASK" : "BLEND");
    if (material.alpha_mode == PK_MASK) json.real("alphaCutoff", greatest(material.alpha_cutoff, 0.0f));
    if (material.double_sided) json.raw("doubleSided", "true");

    constexpr const char* strength = "KHR_materials_emissive_strength";
    json.object("extensions", [&] {
        if (glow > 1) json.object(strength, [&] { json.real("emissiveStrength", glow); });
        for (const Member& member : Members{carried}) {
            if (!member.key.is("pbrMetallicRoughness") && !(glow > 1 && member.key.is(strength)))
                carry(document, member, &fitting);
        }
    });
}

}  // namespace

// Some extensions need tangents, and a viewer makes missing ones only for a material with a normal map.
void plan_materials(Document& document) {
    for (uint32_t index = 0; index < document.material_count(); index++) {
        const pk_material& material = document.material(index);
        const Json carried = parse_json(material.gltf);
        MaterialPlan& plan = document.materials[index];
        plan.wants_tangents = !carried.at("/KHR_materials_clearcoat/clearcoatNormalTexture").is_empty() ||
                              !carried["KHR_materials_anisotropy"].is_empty();
        for (const pk_texture& texture : Span(material.textures, material.texture_count)) {
            if (!has_image(document, texture)) continue;
            plan.wants_tangents &= texture.slot != PK_NORMAL_MAP;
            plan.uv_sets =
                greatest(plan.uv_sets, greatest(least(texture.uv_set, UINT32_MAX - 1), uv_set_read_by(texture)) + 1);
        }
        if (plan.wants_tangents) plan.uv_sets = greatest(plan.uv_sets, 1u);
    }
}

uint32_t material_for(Document& document, uint32_t material, const pk_primitive& primitive) {
    MaterialPlan& plan = document.materials[material];
    if (!pk_find_attribute(&primitive, PK_TANGENT, 0, -1) || !pk_find_attribute(&primitive, PK_NORMAL, 0, -1))
        plan.gets_flat_map = plan.wants_tangents;
    const uint32_t uv_sets = set_count(primitive, PK_UV);
    if (uv_sets >= plan.uv_sets) return material;
    const Fitting* fitting = document.tables.take<Fitting>(1, {material, uv_sets});
    if (!fitting) return material;
    const Text bytes = {reinterpret_cast<const char*>(fitting), reinterpret_cast<const char*>(fitting + 1)};
    return document.material_count() + document.lists.add_once(List::fitted_materials, bytes).value;
}

void write_extension_texture(Document& document, const Member& reference, const Fitting& fitting) {
    const pk_material& material = document.material(fitting.material);
    const uint32_t place = uint32_t(reference.value["index"].index());
    if (place >= material.texture_count) return;
    const pk_texture& texture = material.textures[place];
    if (texture.slot != PK_EXTENSION_MAP || !is_written(document, texture, fitting)) return;
    document.json.object(reference.key.is_empty() ? Text{} : reference.key.unquoted(), [&] {
        write_reference(document, texture, fitting, !reference.value["texCoord"].is_empty());
        for (const Member& member : Members{reference.value}) {
            const Json& key = member.key;
            if (!key.is("index") && !key.is("texCoord") && !key.is("extras") && !key.is("extensions"))
                carry(document, member);
        }
    });
}

void write_materials(Document& document) {
    JsonWriter& json = document.json;
    json.array("materials", [&] {
        for (uint32_t index = 0; index < document.material_count(); index++)
            json.object([&] { write_material(document, {index, UINT32_MAX}); });
        for (const Entry* copy = document.lists.first(List::fitted_materials); copy; copy = copy->next)
            json.object([&] { write_material(document, *reinterpret_cast<const Fitting*>(copy->text.begin)); });
    });
}

}  // namespace pk::glb
