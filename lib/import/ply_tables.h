// A PLY file as what it is underneath: named tables of typed columns.
#pragma once

#include "lib/import/common/scalars.h"
#include "lib/import/common/source.h"

namespace packer {

struct PlyColumn {
    std::string name;
    Scalar type = Scalar::float32;
    std::optional<Scalar> length_type;  // only a list has one
    std::vector<double> values;
    std::vector<uint32_t> lengths;  // of each row's list
};

struct PlyTable {
    std::string name;
    size_t rows = 0;
    std::vector<PlyColumn> columns;
};

struct PlyFile {
    std::vector<PlyTable> tables;
    std::vector<std::string> textures;  // from "comment TextureFile"
};

PlyFile read_ply_tables(Bytes bytes, Source& source);

}  // namespace packer
