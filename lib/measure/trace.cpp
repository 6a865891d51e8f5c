#include "lib/measure/trace.h"

#include "formats/codec/mesh/surface.h"

namespace packer {

std::vector<VertexPair> pair_vertices(const Primitive& decoded, std::span<const uint32_t> sources) {
    std::vector<VertexPair> pairs;
    std::vector<uint32_t> latest(decoded.positions.size(), pk::none);
    for (size_t index = 0; index < sources.size(); index++) {
        uint32_t& pair = latest[decoded.indices[index]];
        if (pair == pk::none || pairs[pair].source != sources[index]) {
            pair = uint32_t(pairs.size());
            pairs.push_back({decoded.indices[index], sources[index], 0});
        }
        pairs[pair].corners++;
    }
    return pairs;
}

}  // namespace packer
