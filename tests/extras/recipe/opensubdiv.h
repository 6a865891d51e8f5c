// The same subdivision by OpenSubdiv, to test and time ours against.
#pragma once

#include <opensubdiv/far/primvarRefiner.h>
#include <opensubdiv/far/topologyDescriptor.h>

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>
#include <vector>

#include "formats/extras/recipe/shape.h"

namespace pk::recipe {

template <size_t width>
struct PeerRow {
    std::array<float, width> values;

    void Clear() { values = {}; }
    void AddWithWeight(const PeerRow& other, float weight) {
        for (size_t i = 0; i < width; i++) values[i] += other.values[i] * weight;
    }
};

// `width` is that of the shape's layout.
template <size_t width>
struct PeerSubdivision {
    using Descriptor = OpenSubdiv::Far::TopologyDescriptor;
    using Factory = OpenSubdiv::Far::TopologyRefinerFactory<Descriptor>;

    std::unique_ptr<OpenSubdiv::Far::TopologyRefiner> refiner;
    std::vector<PeerRow<width>> rows;
    std::vector<PeerRow<2>> uvs;

    PeerSubdivision(const Shape& shape, int levels) : refiner(describe(shape)), rows(shape.vertex_count) {
        std::copy_n(shape.rows, width * rows.size(), rows[0].values.data());
        if (shape.layout.textured()) {
            for (uint32_t corner = 0; corner < shape.corner_count; corner++) {
                uvs.push_back({{shape.uvs[corner].u, shape.uvs[corner].v}});
            }
        }
        OpenSubdiv::Far::TopologyRefiner::UniformOptions options(levels);
        options.fullTopologyInLastLevel = shape.layout.textured();
        refiner->RefineUniform(options);
        const OpenSubdiv::Far::PrimvarRefiner interpolator(*refiner);
        for (int level = 1; level <= levels; level++) {
            std::vector<PeerRow<width>> finer(refiner->GetLevel(level).GetNumVertices());
            interpolator.Interpolate(level, rows, finer);
            rows = std::move(finer);
            if (uvs.empty()) continue;
            std::vector<PeerRow<2>> finer_uvs(refiner->GetLevel(level).GetNumFVarValues());
            interpolator.InterpolateFaceVarying(level, uvs, finer_uvs);
            uvs = std::move(finer_uvs);
        }
    }

private:
    static OpenSubdiv::Far::TopologyRefiner* describe(const Shape& shape) {
        std::vector<int> sizes(shape.face_count), vertices(shape.corner_count), corners(shape.corner_count);
        for (uint32_t face = 0; face < shape.face_count; face++) sizes[face] = int(shape.faces[face].size);
        for (uint32_t corner = 0; corner < shape.corner_count; corner++) vertices[corner] = int(shape.from(corner));
        std::iota(corners.begin(), corners.end(), 0);
        Descriptor::FVarChannel channel;
        channel.numValues = int(corners.size());
        channel.valueIndices = corners.data();
        Descriptor descriptor;
        descriptor.numVertices = int(shape.vertex_count);
        descriptor.numFaces = int(shape.face_count);
        descriptor.numVertsPerFace = sizes.data();
        descriptor.vertIndicesPerFace = vertices.data();
        descriptor.numFVarChannels = shape.layout.textured();
        descriptor.fvarChannels = &channel;
        OpenSubdiv::Sdc::Options rules;
        rules.SetVtxBoundaryInterpolation(OpenSubdiv::Sdc::Options::VTX_BOUNDARY_EDGE_AND_CORNER);
        rules.SetFVarLinearInterpolation(OpenSubdiv::Sdc::Options::FVAR_LINEAR_ALL);
        return Factory::Create(descriptor, Factory::Options(OpenSubdiv::Sdc::SCHEME_CATMARK, rules));
    }
};

}  // namespace pk::recipe
