// Affine maps as the API has them: 16 floats, column by column. The results have the bits of those in geometry.h.
#pragma once

#include "formats/codec/simd.h"
#include "formats/extras/float3.h"
#include "packer_pose.h"

namespace pk::posing {

using float3::Float3;

// A column has a fourth float, so it can move as a whole vector.
#if defined(__GNUC__) && (defined(__SSE2__) || defined(__aarch64__))
typedef Float3 StoredColumn __attribute__((aligned(4), may_alias));

inline Float3 column_at(const float* values) { return *reinterpret_cast<const StoredColumn*>(values); }
inline void store_column(Float3 column, float* values) { *reinterpret_cast<StoredColumn*>(values) = column; }
inline Float3 times(Float3 column, float factor) { return column * factor; }
#else
inline Float3 column_at(const float* values) { return float3::float3_at(values); }
inline void store_column(Float3 column, float* values) { float3::store(column, values); }
inline Float3 times(Float3 column, float factor) { return column * Float3{factor, factor, factor}; }
#endif

inline Float3 mapped(const float* matrix, const float* vector, bool is_point) {
    Float3 sum = times(column_at(matrix), vector[0]);
    PK_UNROLLED for (uint32_t i = 1; i < 3; i++) sum = sum + times(column_at(matrix + 4 * i), vector[i]);
    return is_point ? sum + column_at(matrix + 12) : sum;
}

inline void copy_matrix(const float* from, float* to) {
    for (uint32_t i = 0; i < 16; i++) to[i] = from[i];
}

// `product` may be `right`.
inline void multiply_matrices(const float* left, const float* right, float* product) {
    PK_UNROLLED for (uint32_t i = 0; i < 16; i += 4) {
        store_column(mapped(left, right + i, i == 12), product + i);
        product[i + 3] = i == 12;
    }
}

inline void store_matrix(const pk_transform& transform, float* matrix) {
    const Float3 axis = column_at(transform.rotation);
    PK_UNROLLED for (uint32_t i = 0; i < 3; i++) {
        float scaled[4] = {};
        scaled[i] = transform.scale[i];
        const Float3 column = column_at(scaled);
        const Float3 turn = float3::cross(axis, float3::cross(axis, column) + times(column, transform.rotation[3]));
        store_column(column + (turn + turn), matrix + 4 * i);
        matrix[4 * i + 3] = 0;
    }
    store_column(column_at(transform.translation), matrix + 12);  // the scale follows it
    matrix[15] = 1;
}

}  // namespace pk::posing
