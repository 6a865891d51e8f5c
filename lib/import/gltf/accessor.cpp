#include "lib/import/gltf/accessor.h"

#include "lib/base/text.h"

namespace packer::gltf {
namespace {

Scalar component_type(const Json& code) {
    switch (code.count()) {
        case 5120: return Scalar::int8;
        case 5121: return Scalar::uint8;
        case 5122: return Scalar::int16;
        case 5123: return Scalar::uint16;
        case 5124: return Scalar::int32;
        case 5125: return Scalar::uint32;
        case 5126: return Scalar::float32;
        default: code.fail(std::to_string(code.count()) + " is not a component type");
    }
}

struct RowShape {
    std::string_view name;
    size_t columns, height;
};

RowShape row_shape(const Json& type) {
    constexpr RowShape shapes[] = {{"SCALAR", 1, 1}, {"VEC2", 1, 2}, {"VEC3", 1, 3}, {"VEC4", 1, 4},
                                   {"MAT2", 2, 2},   {"MAT3", 3, 3}, {"MAT4", 4, 4}};
    for (const RowShape& shape : shapes) {
        if (shape.name == type.text()) return shape;
    }
    type.fail(in_quotes(type.text()) + " is not an accessor type");
}

}  // namespace

Accessor::Accessor(Document& document, const Json& index)
    : spec_(document.follow("accessors", index)),
      type_(component_type(spec_["componentType"])),
      normalized_(spec_["normalized"].flag() && is_integer(type_)),
      count_(spec_["count"].count()) {
    const RowShape shape = row_shape(spec_["type"]);
    width_ = shape.columns * shape.height;
    column_height_ = shape.height;
    if (const Json view = spec_["bufferView"]) {
        stride_ = document.follow("bufferViews", view)["byteStride"].count(0);
        if (stride_ == 0) stride_ = row_size();
        if (stride_ < row_size()) spec_.fail("its rows are longer than the stride of its buffer view");
        data_ = find_rows(document, spec_, count_, stride_, row_size());
    }
    if (const Json sparse = spec_["sparse"]) read_sparse(document, sparse);
}

// The columns of a matrix begin at multiples of four bytes.
size_t Accessor::column_size() const {
    const size_t size = column_height_ * size_of(type_);
    return column_height_ == width_ ? size : (size + 3) / 4 * 4;
}

const uint8_t* Accessor::find_rows(Document& document, const Json& place, size_t count, size_t stride,
                                   size_t size) const {
    const ByteView bytes = document.view(place["bufferView"]);
    const size_t offset = place["byteOffset"].count(0);
    if (count == 0) return nullptr;
    if (offset + size > bytes.size() || count - 1 > (bytes.size() - offset - size) / stride) {
        spec_.fail("its count of " + std::to_string(count) + " is larger than the " + std::to_string(bytes.size()) +
                   " bytes of its buffer view can hold");
    }
    return bytes.data() + offset;
}

void Accessor::read_sparse(Document& document, const Json& sparse) {
    const size_t count = sparse["count"].count();
    const Scalar index_type = component_type(sparse["indices"]["componentType"]);
    const uint8_t* indices = find_rows(document, sparse["indices"], count, size_of(index_type), size_of(index_type));
    const uint8_t* values = find_rows(document, sparse["values"], count, row_size(), row_size());
    for (size_t entry = 0; entry < count; entry++) {
        const double row = load_scalar(indices + entry * size_of(index_type), index_type);
        if (!(row >= 0 && row < double(count_))) sparse.fail("an index is out of range");
        sparse_rows_.emplace_back(size_t(row), values + entry * row_size());
    }
    std::ranges::sort(sparse_rows_);
}

void Accessor::replace_data(Bytes data, size_t count) {
    replaced_data_ = std::make_shared<const Bytes>(std::move(data));
    data_ = replaced_data_->data();
    count_ = count;
    stride_ = row_size();
}

void Accessor::read_row(size_t row, double* values) const {
    const uint8_t* bytes = data_ ? data_ + row * stride_ : nullptr;
    const auto sparse = std::ranges::lower_bound(sparse_rows_, row, {}, [](const auto& entry) { return entry.first; });
    if (sparse != sparse_rows_.end() && sparse->first == row) bytes = sparse->second;
    if (!bytes) {
        std::fill_n(values, width_, 0);
        return;
    }
    for (size_t first = 0; first < width_; first += column_height_, bytes += column_size()) {
        for (size_t at = 0; at < column_height_; at++) {
            const double value = load_scalar(bytes + at * size_of(type_), type_);
            values[first + at] = normalized_ ? std::max(value / full_scale(type_), -1.0) : value;
        }
    }
}

std::vector<double> Accessor::read_all() const {
    std::vector<double> values(count_ * width_);
    for (size_t row = 0; row < count_; row++) read_row(row, &values[row * width_]);
    return values;
}

void Accessor::require_width(size_t least, size_t most, const std::string& use) const {
    if (width_ < least || width_ > most) spec_["type"].fail(spec_["type"].text() + " does not suit " + use);
}

double decoded_row_size(const Json& accessor) {
    const RowShape shape = row_shape(accessor["type"]);
    return double(shape.columns * shape.height * sizeof(double));
}

}  // namespace packer::gltf
