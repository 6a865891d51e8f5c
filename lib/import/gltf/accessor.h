#pragma once

#include "lib/import/common/scalars.h"
#include "lib/import/gltf/document.h"

namespace packer::gltf {

// Rows of numbers in any of glTF's layouts: packed, interleaved, quantised, sparse or all zero. The constructor checks
// every bound, and nothing is converted until it is asked for.
class Accessor {
public:
    Accessor(Document& document, const Json& index);

    // The same accessor over packed rows of its own type, for data that an extension has decoded.
    void replace_data(Bytes data, size_t count);

    size_t count() const { return count_; }
    size_t width() const { return width_; }
    Scalar type() const { return type_; }
    bool holds_integers() const { return is_integer(type_) && !normalized_; }
    const Json& spec() const { return spec_; }

    void read_row(size_t row, double* values) const;
    std::vector<double> read_all() const;

    // Fails unless the rows have from `least` to `most` numbers.
    void require_width(size_t least, size_t most, const std::string& use) const;

private:
    size_t column_size() const;
    size_t row_size() const { return column_size() * (width_ / column_height_); }
    const uint8_t* find_rows(Document& document, const Json& place, size_t count, size_t stride, size_t size) const;
    void read_sparse(Document& document, const Json& sparse);

    Json spec_;
    Scalar type_;
    bool normalized_;
    size_t count_, width_ = 0, column_height_ = 0, stride_ = 0;
    const uint8_t* data_ = nullptr;
    std::shared_ptr<const Bytes> replaced_data_;
    std::vector<std::pair<size_t, const uint8_t*>> sparse_rows_;  // by rising row
};

// The bytes that an accessor's numbers take as doubles, for each row. It reads no data.
double decoded_row_size(const Json& accessor);

}  // namespace packer::gltf
