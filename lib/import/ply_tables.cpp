#include "lib/import/ply_tables.h"

#include <cmath>
#include <utility>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/import/common/scanner.h"

namespace packer {
namespace {

// Where binary data begins, or nothing for a text file. The data may itself begin with the bytes of a line end.
std::optional<size_t> find_binary_data(std::string_view text) {
    constexpr std::string_view mark = "end_header";
    size_t at = text.find(mark);
    while (at != std::string_view::npos && (at == 0 || (text[at - 1] != '\n' && text[at - 1] != '\r'))) {
        at = text.find(mark, at + 1);
    }
    const std::string_view header = text.substr(0, at);
    if (header.find("binary_") == std::string_view::npos || header.find("format ascii") != std::string_view::npos) {
        return std::nullopt;
    }
    if (at == std::string_view::npos) throw Error("\"end_header\" is missing: the file is cut short");
    const bool lines_end_in_cr = text[at - 1] == '\r';
    at = std::min(text.find_first_not_of(" \t", at + mark.size()), text.size() - 1);
    return at + (!lines_end_in_cr && text.substr(at).starts_with("\r\n") ? 2 : 1);
}

Scalar ply_type(const Scanner& scanner, std::string_view name) {
    constexpr std::string_view names[][2] = {{"char", "int8"},     {"uchar", "uint8"},   {"short", "int16"},
                                             {"ushort", "uint16"}, {"int", "int32"},     {"uint", "uint32"},
                                             {"float", "float32"}, {"double", "float64"}};
    for (size_t type = 0; type < std::size(names); type++) {
        if (name == names[type][0] || name == names[type][1]) return Scalar(type);
    }
    scanner.fail(in_quotes(name) + " is not a PLY type");
}

PlyColumn read_property(Scanner& scanner) {
    PlyColumn column;
    std::string_view type = scanner.word();
    if (type == "list") {
        column.length_type = ply_type(scanner, scanner.word());
        type = scanner.word();
    }
    column.type = ply_type(scanner, type);
    column.name = scanner.word();
    return column;
}

// Returns the byte order, or nothing for text.
std::optional<std::endian> read_ply_header(Scanner& scanner, PlyFile& file) {
    if (!scanner.next_line() || lower_case(scanner.word()) != "ply") {
        scanner.fail("it does not begin with \"ply\", so it is not a PLY file");
    }
    std::string format;
    for (;;) {
        if (!scanner.next_line()) scanner.fail("\"end_header\" is missing: the file is cut short");
        const std::string_view keyword = scanner.word();
        if (keyword == "end_header") break;
        if (keyword == "format") {
            format = scanner.word();
        } else if (keyword == "element") {
            const PlyTable& table = file.tables.emplace_back(PlyTable{std::string(scanner.word()), scanner.count()});
            scanner.check(table.name == "vertex" ? limits::vertices : limits::corners, double(table.rows));
        } else if (keyword == "property") {
            if (file.tables.empty()) scanner.fail("a property comes before any element");
            file.tables.back().columns.push_back(read_property(scanner));
        } else if (keyword == "comment" && lower_case(scanner.peek()) == "texturefile") {
            scanner.word();
            file.textures.emplace_back(scanner.rest_of_line());
        } else {
            scanner.rest_of_line();  // a comment, which old exporters do not mark as one
        }
    }
    if (format == "binary_little_endian") return std::endian::little;
    if (format == "binary_big_endian") return std::endian::big;
    if (format != "ascii") scanner.fail(in_quotes(format) + " is not a PLY format");
    return std::nullopt;
}

struct TextValues {
    Scanner& scanner;

    size_t most_left() const { return scanner.bytes_left() / 2; }
    bool has_next(Scalar) { return scanner.has_more_text(); }
    double next(Scalar) { return scanner.number(); }
    bool row_is_over() { return !scanner.has_word(); }
    [[noreturn]] void fail(const std::string& cause) const { scanner.fail(cause); }
};

struct BinaryValues {
    ByteView bytes;
    std::endian order;

    size_t most_left() const { return bytes.size(); }
    bool has_next(Scalar type) const { return bytes.size() >= size_of(type); }
    double next(Scalar type) {
        const double value = load_scalar(bytes.data(), type, order);
        bytes = bytes.subspan(size_of(type));
        return value;
    }
    static bool row_is_over() { return true; }
    [[noreturn]] static void fail(const std::string& cause) { throw Error(cause); }
};

template <class Values>
void read_ply_rows(Values& values, PlyTable& table) {
    const auto fail_short = [&] {
        values.fail("the header says " + std::to_string(table.rows) + " of " + in_quotes(table.name) +
                    ", but the data ends before them: the file is cut short, or the count is wrong");
    };
    const auto next = [&](Scalar type) {
        if (!values.has_next(type)) fail_short();
        return values.next(type);
    };
    if (table.columns.empty()) table.rows = 0;
    if (table.rows * table.columns.size() > values.most_left()) fail_short();
    for (PlyColumn& column : table.columns) {
        if (!column.length_type) column.values.reserve(table.rows);
    }
    for (size_t row = 0; row < table.rows; row++) {
        for (PlyColumn& column : table.columns) {
            // Some exporters declare a last list, and then leave it out of the rows.
            const bool omitted = std::is_same_v<Values, TextValues> && column.length_type &&
                                 &column != &table.columns.front() && values.row_is_over();
            const double length = omitted ? 0 : column.length_type ? next(*column.length_type) : 1;
            if (!(length >= 0) || length != std::floor(length)) values.fail("a list's length is not a count");
            if (length > double(values.most_left())) fail_short();
            if (column.length_type) column.lengths.push_back(uint32_t(length));
            for (size_t item = 0; item < size_t(length); item++) column.values.push_back(next(column.type));
        }
        if (!values.row_is_over()) {
            values.fail("this does not fit the header, which has row " + std::to_string(row + 1) + " of " +
                        in_quotes(table.name) + " end here");
        }
    }
}

}  // namespace

PlyFile read_ply_tables(Bytes bytes, Source& source) {
    const std::optional<size_t> data_start = find_binary_data(text_of(bytes));
    const std::string text =
        decode_text(data_start ? Bytes(bytes.data(), bytes.data() + *data_start) : std::exchange(bytes, {}));
    Scanner scanner(text, source.path());
    PlyFile file;
    const std::optional<std::endian> order = read_ply_header(scanner, file);
    if (order.has_value() != data_start.has_value()) scanner.fail("its header disagrees on whether it is binary");
    if (data_start) {
        BinaryValues values{ByteView(bytes).subspan(*data_start), *order};
        for (PlyTable& table : file.tables) read_ply_rows(values, table);
        if (!trimmed(text_of(values.bytes)).empty()) source.warn("there is more data than the header's counts take");
    } else {
        TextValues values{scanner};
        for (PlyTable& table : file.tables) read_ply_rows(values, table);
        if (scanner.has_more_text()) scanner.fail("there is more data than the header's counts take");
    }
    return file;
}

}  // namespace packer
