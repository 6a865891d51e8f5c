#include "formats/extras/pose/skinning.h"

namespace pk::posing {
namespace {

struct MatrixBlend {
    const float* palette;
    float sum[16] = {};

    void add(uint32_t joint, float weight) {
        for (uint32_t i = 0; i < 16; i++) sum[i] += palette[16 * size_t(joint) + i] * weight;
    }
    const float* matrix() const { return sum; }
};

}  // namespace

}  // namespace pk::posing

extern "C" void pk_skinning_matrices(const pk_skin* skin, const float* world, float* palette) {
    using namespace pk::posing;
    for (size_t joint = 0; joint < skin->joint_count; joint++) {
        multiply_matrices(world + 16 * size_t(skin->joints[joint]), skin->inverse_binds + 16 * joint,
                          palette + 16 * joint);
    }
}

extern "C" void pk_skin_vertices(const pk_primitive* primitive, const float* palette, uint32_t joint_count,
                                 const pk_vertices* input, const pk_vertices* output) {
    using namespace pk::posing;
    skin_vertices<MatrixBlend>(*primitive, palette, joint_count, input, *output);
}
