#include <draco/compression/decode.h>

#include "lib/import/gltf/parts.h"

namespace packer::gltf {
namespace {

template <class Value>
Bytes rows_as(const draco::PointAttribute& attribute, size_t count, size_t width) {
    std::vector<Value> values(count * width);
    for (uint32_t point = 0; point < count; point++) {
        if (!attribute.ConvertValue(attribute.mapped_index(draco::PointIndex(point)), int8_t(width),
                                    &values[point * width])) {
            return {};
        }
    }
    const auto* bytes = reinterpret_cast<const uint8_t*>(values.data());
    return {bytes, bytes + values.size() * sizeof(Value)};
}

Bytes rows_for(const Accessor& accessor, const draco::PointAttribute& attribute, size_t count) {
    switch (accessor.type()) {
        case Scalar::int8: return rows_as<int8_t>(attribute, count, accessor.width());
        case Scalar::uint8: return rows_as<uint8_t>(attribute, count, accessor.width());
        case Scalar::int16: return rows_as<int16_t>(attribute, count, accessor.width());
        case Scalar::uint16: return rows_as<uint16_t>(attribute, count, accessor.width());
        case Scalar::int32: return rows_as<int32_t>(attribute, count, accessor.width());
        case Scalar::uint32: return rows_as<uint32_t>(attribute, count, accessor.width());
        default: return rows_as<float>(attribute, count, accessor.width());
    }
}

}  // namespace

bool has_draco() { return true; }

std::vector<uint32_t> decode_draco(Document& document, const Json& extension, NamedAccessors& attributes) {
    const ByteView packed = document.view(extension["bufferView"]);
    draco::DecoderBuffer buffer;
    buffer.Init(text_of(packed).data(), packed.size());
    auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!decoded.ok()) extension.fail("Draco cannot decode it: " + decoded.status().error_msg_string());
    const draco::PointCloud& points = *decoded.value();
    extension.check(limits::vertices, points.num_points());

    for (auto& [name, accessor] : attributes) {
        const Json id = extension["attributes"][name.c_str()];
        if (!id) continue;
        const draco::PointAttribute* attribute = points.GetAttributeByUniqueId(uint32_t(id.count()));
        if (!attribute) id.fail("the Draco data has no such attribute");
        accessor.require_width(1, 4, "Draco");
        Bytes rows = rows_for(accessor, *attribute, points.num_points());
        if (rows.empty()) id.fail("the Draco data does not fit the accessor's type");
        accessor.replace_data(std::move(rows), points.num_points());
    }

    std::vector<uint32_t> indices;
    const auto* mesh = dynamic_cast<const draco::Mesh*>(&points);
    if (!mesh) return indices;
    for (uint32_t face = 0; face < mesh->num_faces(); face++) {
        for (const draco::PointIndex& corner : mesh->face(draco::FaceIndex(face))) {
            if (corner.value() >= attributes.at("POSITION").count()) extension.fail("a vertex index is out of range");
            indices.push_back(corner.value());
        }
    }
    return indices;
}

}  // namespace packer::gltf
