// What each part of a GLB takes at the most, added up.
#pragma once

#include "formats/extras/glb/bake/patch.h"
#include "formats/extras/glb/document/attributes.h"

namespace pk::glb {

// Bytes of JSON, beyond names and extras.
constexpr uint64_t file_text = 2048, accessor_text = 200, bounds_text = 130, node_text = 560, mesh_text = 200;
constexpr uint64_t material_text = 700, reference_text = 160, texture_text = 260, channel_text = 220, number_text = 20;
constexpr uint64_t escaped_byte = 6;

// Past this nothing fits, and no sum of such counts wraps around.
constexpr uint64_t beyond_memory = uint64_t(1) << 40;

inline uint64_t product(uint64_t a, uint64_t b) {
    const auto bits = [](uint64_t number) {
        uint32_t count = 0;
        for (; number > 0; number >>= 1) count++;
        return count;
    };
    return a == 0 || b == 0 ? 0 : bits(a) + bits(b) > 42 ? beyond_memory : a * b;
}

inline uint64_t length_of(const char* text) { return text ? text_of(text).size() : 0; }

class Tally {
protected:
    explicit Tally(const Source& source) : source_(source), scene_(source.scene) {}

    Span<const pk_item> items() const { return {scene_.items, scene_.item_count}; }

    static void add(uint64_t& total, uint64_t more) { total = least(total + more, beyond_memory); }
    void add_text(uint64_t size) { add(extent_.json, size); }
    void add_aside(uint64_t size) { add(extent_.aside, size), add_text(size); }
    void add_bytes(uint64_t size) { add(extent_.buffer, size + 3); }
    void add_work(uint64_t size) { extent_.work = greatest(extent_.work, size + 64); }
    template <class T>
    void add_table(uint64_t count) {
        add(extent_.tables, product(count, sizeof(T[1]) + 8));
    }

    void add_name(const char* name, const char* extras) {
        add_text(escaped_byte * (length_of(name) + length_of(extras)) + 32);
    }

    // The name of an extension is written up to three times, and it or a linked object takes at least four bytes.
    void add_carried(const char* json, uint64_t times = 1) {
        add_text(product(4 * length_of(json), times));
        add_table<Entry>(product((length_of(json) + 3) / 4, times));
    }

    void add_accessors(uint64_t count, uint64_t bounded) {
        add_aside(product(count, accessor_text) + product(bounded, bounds_text));
        add_text(product(count, 2 * number_text));
        add_table<Entry>(2 * count);
    }

    void add_array(uint64_t vertices, uint64_t width, const char* name = "") {
        add_accessors((width + 3) / 4, 0);
        add_text(product((width + 3) / 4, escaped_byte * length_of(name)));
        add_bytes(product(4 * vertices, width));
    }

    void add_primitive(const pk_primitive& primitive, uint32_t targets) {
        const uint64_t vertices = primitive.vertex_count, corners = uint64_t(3) * primitive.index_count;
        add_name(primitive.group, primitive.extras);
        add_text(mesh_text + product(targets, 2 * number_text));
        uint32_t links = 4;
        for (const pk_attribute& attribute : Span(primitive.attributes, primitive.attribute_count)) {
            if (attribute.semantic == PK_JOINTS) links = greatest(links, link_width(attribute.width));
            if (attribute.target < 0 && (attribute.semantic == PK_JOINTS || attribute.semantic == PK_WEIGHTS)) continue;
            add_array(vertices, attribute.width, attribute.name);
            if (attribute.semantic == PK_POSITION) add_aside(bounds_text);
            extent_.notes += attribute.type != PK_FLOAT;
            add_work(product(4 * vertices, attribute.width) + 4 * (uint64_t(targets) + primitive.attribute_count));
        }
        if (scene_.skin_count > 0 || pk_find_attribute(&primitive, PK_JOINTS, 0, -1))
            add_array(vertices, 2 * uint64_t(links));
        if (targets > 0) add_array(vertices, 3), add_aside(bounds_text);
        add_missing_sets(primitive, PK_UV);
        add_missing_sets(primitive, PK_COLOR);
        most_uv_sets_ = greatest(most_uv_sets_, set_count(primitive, PK_UV));

        add_accessors(1, 0);
        add_bytes(4 * (primitive.face_size == 0 || primitive.face_size > 3 ? corners : primitive.index_count));
        add_work(greatest(product(8 * vertices, links), 4 * (corners + primitive.index_count)));
        add_table<Fitting>(1), add_table<Entry>(1), add_table<Variant*>(1);
        extent_.notes += 2;
    }

    void add_missing_sets(const pk_primitive& primitive, pk_semantic semantic) {
        uint64_t missing = set_count(primitive, semantic);
        for (const pk_attribute& attribute : Span(primitive.attributes, primitive.attribute_count)) {
            if (missing > 0 && attribute.semantic == semantic && attribute.target < 0) missing--;
        }
        add_accessors(missing, 0);
        add_bytes(product(missing, uint64_t(12) * primitive.vertex_count));
    }

    void add_channels(uint64_t count) {
        add_text(product(count, channel_text));
        add_table<Channel>(count);
    }

    // The keys of `count` channels, with `numbers` times and values in all. Sparse weights count as two accessors.
    void add_keys(uint64_t count, uint64_t numbers) {
        add_accessors(2 * count, count);
        add_table<Entry>(count);
        add_bytes(product(4, numbers + count));
    }

    // Any object in its extensions may refer to any of its textures.
    void add_material(const pk_material& material, uint64_t copies) {
        uint64_t references = material.texture_count + uint64_t(1), longest = 0;
        for (const char* at = material.gltf; *at; at++) references += *at == '{';
        for (const pk_texture& texture : Span(material.textures, material.texture_count))
            longest = greatest(longest, length_of(texture.gltf));
        const uint64_t written = product(references, copies);
        add_text(
            product(material_text + escaped_byte * (length_of(material.name) + length_of(material.extras)), copies));
        add_carried(material.gltf, copies);
        add_text(product(written, reference_text + 4 * longest));
        add_aside(product(written, texture_text + 2 * longest));
        add_table<Entry>(product(written, 2 + longest / 4));
    }

    // measure_worlds.cpp
    void add_worlds();
    void add_made_mesh(const char* name);
    void add_made_material(const char* name);
    void add_copies(uint32_t item, uint32_t count);
    void add_scatters(const pk_item& item);
    void add_ground(const char* name, const Patch& patch);
    void add_terrain(const pk_item& item);
    void add_emitter(const pk_item& item, uint32_t repeats);

    const Source& source_;
    const pk_scene& scene_;
    Extent extent_ = {};
    uint64_t most_takes_ = 0;  // of any one mesh
    uint32_t most_uv_sets_ = 0;
};

}  // namespace pk::glb
