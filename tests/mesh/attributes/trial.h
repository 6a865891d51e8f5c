// Takes a primitive's attributes through the encoder and the decoder, apart from the rest of a mesh.
#pragma once

#include <algorithm>
#include <map>

#include "formats/codec/attributes/attributes.h"
#include "formats/codec/fast/batch_reader.h"
#include "formats/codec/tiny/values.h"
#include "formats/runtime/range_reader.h"
#include "formats/runtime/stream_reader.h"
#include "lib/mesh/fast/plan_surface.h"
#include "lib/mesh/fast/write_layers.h"
#include "lib/mesh/outline/attributes/plan.h"
#include "lib/mesh/tiny/tiny_codec.h"
#include "lib/mesh/tiny/values.h"
#include "lib/mesh/traversal/plan.h"

namespace packer {

struct TrialSettings {
    Profile profile = Profile::min;
    MeshOptions options;
    float cell = 1.0f / 1024;
    bool in_source_order = false;
    pk::Stages allowed = pk::all_stages;
};

class AttributeTrial {
public:
    static constexpr uint32_t target_count = 4;

    AttributeTrial(const Primitive& primitive, const TrialSettings& settings) : settings_(settings) {
        for (const Vec3& position : primitive.positions) {
            snapped.push_back(glm::round(position / double(settings.cell)) * double(settings.cell));
        }
        const QuantisedAttributes quantised = quantise_attributes(primitive, snapped, settings.cell, settings.options);
        const Encoding encoding = {settings.profile, 2, settings.allowed};
        make_surface(primitive, quantised, encoding);
        const AttributePlan plan = (settings.profile == Profile::raw ? tiny::plan_values : plan_attributes)(
            quantised, surface, settings.cell, sources, encoding);
        stages = plan.stages;
        if (settings.profile == Profile::min) bytes = write_min(plan);
        if (settings.profile == Profile::raw) bytes = write_raw(plan);
        if (settings.profile == Profile::fast) bytes = write_fast(plan);
        if (settings.profile != Profile::raw) shipped_size = bytes.size();
    }

    // Whether the decoder accepts `input`; if so, `vertices` has the result.
    bool read(ByteView input) {
        constexpr size_t kept_size = 1 << 20, size = 8 << 20;
        if (!memory_) memory_ = std::make_unique_for_overwrite<uint8_t[]>(size);
        uint8_t* const memory = memory_.get();
        const pk::Arenas arenas = {memory, memory + kept_size, memory + kept_size, memory + size};
        pk_file file = {};
        std::ranges::copy(stages.masks, file.stages);
        if (settings_.profile == Profile::min) {
            pk::RangeReader reader(file, arenas, input.data(), input.size());
            vertices = pk::read_attributes(reader, pk::attributes::ModelledBulk<decltype(reader)>{reader}, surface,
                                           settings_.cell, target_count);
            return !reader.failed();
        }
        pk::StreamReader reader(file, arenas);
        reader.start(input.data(), input.size());
        if (settings_.profile == Profile::fast) {
            vertices = fast::BatchReader(reader).vertices(surface, settings_.cell, target_count);
            return !reader.failed();
        }
        vertices = pk::tiny::read_vertices(reader, surface, target_count);
        return !reader.failed();
    }

    // A decoded attribute's row at a corner; empty if there is no such attribute.
    std::vector<double> row_at(uint32_t corner, Semantic semantic, uint32_t set = 0, int target = -1) const {
        std::vector<double> row;
        for (const pk_attribute& attribute : std::span(vertices.attributes + 1, vertices.attribute_count - 1)) {
            if (attribute.semantic != pk_semantic(semantic) || attribute.set != set || attribute.target != target)
                continue;
            for (uint32_t i = 0; i < attribute.width; i++) {
                const size_t at = size_t(vertices.of_corners[corner]) * attribute.width + i;
                if (attribute.type == PK_FLOAT) row.push_back(static_cast<const float*>(attribute.values)[at]);
                if (attribute.type == PK_UINT32) row.push_back(static_cast<const uint32_t*>(attribute.values)[at]);
                if (attribute.type == PK_INT32) row.push_back(static_cast<const int32_t*>(attribute.values)[at]);
            }
        }
        return row;
    }

    std::vector<Vec3> snapped;
    pk::Surface surface = {};
    std::vector<uint32_t> sources;  // for each corner of the surface, the primitive's vertex
    pk::Stages stages;
    Bytes bytes;
    size_t shipped_size = 0;  // `raw` is compressed first
    pk::Vertices vertices = {};

private:
    void make_surface(const Primitive& primitive, const QuantisedAttributes& quantised, const Encoding& encoding) {
        std::map<std::array<double, 3>, uint32_t> welded;
        std::vector<uint32_t> points;
        for (const Vec3& position : primitive.positions) {
            const uint32_t next = uint32_t(polygons_.points.size());
            points.push_back(settings_.in_source_order
                                 ? next
                                 : welded.insert({{position.x, position.y, position.z}, next}).first->second);
            const glm::ivec3 point(glm::round(position / double(settings_.cell)));
            if (points.back() == next) polygons_.points.push_back({{point.x, point.y, point.z}});
        }
        for (const uint32_t size : primitive.face_sizes)
            polygons_.face_starts.push_back(polygons_.face_starts.back() + size);
        for (const uint32_t index : primitive.indices) {
            polygons_.vertices.push_back(points[index]);
            polygons_.corner_keys.push_back(quantised.first_equal[index]);
        }
        if (settings_.in_source_order) {
            surface = {
                uint32_t(points.size()), uint32_t(primitive.face_sizes.size()), uint32_t(primitive.indices.size()),
                polygons_.points.data(), polygons_.face_starts.data(),          polygons_.vertices.data()};
            sources = primitive.indices;
            return;
        }
        surface_plan_ = encoding.profile == Profile::fast  ? fast::plan_surface(polygons_, encoding)
                        : encoding.profile == Profile::raw ? tiny::plan_surface(polygons_, encoding)
                                                           : plan_surface(polygons_, encoding);
        surface = surface_plan_.surface;
        for (uint32_t corner = 0; corner < surface.corner_count; corner++) {
            sources.push_back(primitive.indices[surface_plan_.source_corners[corner]]);
        }
    }

    Bytes write_min(const AttributePlan& plan) const {
        RangeWriter writer(stages);
        pk::attributes::ModelledBulk<RangeWriter> bulk = {writer};
        write_attributes(writer, bulk, plan, surface);
        return writer.finish();
    }

    Bytes write_raw(const AttributePlan& plan) {
        StreamWriter writer(stages);
        tiny::write_values(writer, plan);
        shipped_size = writer.finish_with_zstd(19).size();
        return writer.finish();
    }

    Bytes write_fast(const AttributePlan& plan) const {
        fast::Recording out;
        fast::LayerWriter bulk = {out};
        StreamWriter writer(stages);
        writer.bytes(fast::symbol_stream, nullptr, 0);  // it comes first
        write_attributes(writer, bulk, plan, surface);
        const Bytes symbols = fast::encode_events(out.take_events());
        writer.number(fast::symbol_stream, uint32_t(symbols.size()));
        writer.bytes(fast::symbol_stream, symbols.data(), symbols.size());
        return writer.finish();
    }

    TrialSettings settings_;
    GridPolygons polygons_;
    SurfacePlan surface_plan_;
    std::unique_ptr<uint8_t[]> memory_;
};

}  // namespace packer
