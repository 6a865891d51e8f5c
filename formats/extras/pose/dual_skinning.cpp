// After Kavan, Collins, Žára and O'Sullivan, "Geometric skinning with approximate dual quaternion blending".
#include "formats/extras/pose/skinning.h"

namespace pk::posing {
namespace {

struct DualQuaternionBlend {
    const pk_dual_quaternion* palette;
    Quaternion real = {}, dual = {};
    float scale = 0;
    float blended[16];

    void add(uint32_t joint, float weight) {
        const pk_dual_quaternion& other = palette[joint];
        const float signed_weight = dot(real, quaternion_at(other.real)) < 0 ? -weight : weight;  // the shorter arc
        real = real + quaternion_at(other.real) * signed_weight;
        dual = dual + quaternion_at(other.dual) * signed_weight;
        scale += other.scale * weight;
    }

    const float* matrix() {
        pk_transform transform = {{}, {}, {scale, scale, scale}};
        store(unit(real), transform.rotation);
        store((dual * conjugate(real)).v * (2 / dot(real, real)), transform.translation);
        store_matrix(transform, blended);
        return blended;
    }
};

}  // namespace

}  // namespace pk::posing

extern "C" void pk_dual_quaternions(const float* palette, uint32_t joint_count, pk_dual_quaternion* dual_palette) {
    using namespace pk::posing;
    for (size_t joint = 0; joint < joint_count; joint++) {
        const Affine map = affine_at(palette + 16 * joint);
        const float sign = determinant(map) < 0 ? -1.0f : 1.0f;
        const Quaternion rotation = rotation_of({map.x * sign, map.y * sign, map.z * sign, map.origin});
        store(rotation, dual_palette[joint].real);
        store(Quaternion{map.origin * 0.5f, 0} * rotation, dual_palette[joint].dual);
        dual_palette[joint].scale = sign * (length(map.x) + length(map.y) + length(map.z)) / 3;
    }
}

extern "C" void pk_skin_vertices_dual(const pk_primitive* primitive, const pk_dual_quaternion* dual_palette,
                                      uint32_t joint_count, const pk_vertices* input, const pk_vertices* output) {
    using namespace pk::posing;
    skin_vertices<DualQuaternionBlend>(*primitive, dual_palette, joint_count, input, *output);
}
