#include "lib/base/text.h"

#include <Poco/TextConverter.h>
#include <Poco/UTF16Encoding.h>
#include <Poco/UTF8Encoding.h>
#include <Poco/Windows1252Encoding.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "lib/base/error.h"

namespace packer {
namespace {

constexpr size_t most_bytes_per_call = 1 << 30;  // POCO counts in 32 bits

struct Converted {
    std::string text;  // in UTF-8, with U+FFFD for what was not valid
    int faults = 0;
};

Converted converted_from(const Poco::TextEncoding& encoding, std::string_view text) {
    const Poco::UTF8Encoding utf8;
    Poco::TextConverter converter(encoding, utf8, 0xFFFD);
    Converted result;
    for (size_t start = 0; start < text.size(); start += most_bytes_per_call) {
        const std::string_view part = text.substr(start, most_bytes_per_call);
        result.faults += converter.convert(part.data(), int(part.size()), result.text);
    }
    return result;
}

// A byte order mark tells, or else the zero bytes of the first two letters, with which every format starts in ASCII.
std::optional<Poco::UTF16Encoding::ByteOrderType> utf16_order(std::string_view text) {
    const auto is_high_byte = [&](size_t i) {
        return text.size() >= 4 && !text[i] && !text[i + 2] && text[i ^ 1] && text[(i + 2) ^ 1];
    };
    if (text.starts_with("\xFF\xFE") || is_high_byte(1)) return Poco::UTF16Encoding::LITTLE_ENDIAN_BYTE_ORDER;
    if (text.starts_with("\xFE\xFF") || is_high_byte(0)) return Poco::UTF16Encoding::BIG_ENDIAN_BYTE_ORDER;
    return std::nullopt;
}

// Files that were joined repeat the byte order mark. In one that is not all UTF-8, it has been read as three letters.
std::string clean_lines(std::string_view text) {
    constexpr std::string_view byte_order_marks[] = {"\xEF\xBB\xBF", "\xC3\xAF\xC2\xBB\xC2\xBF"};
    std::string result;
    result.reserve(text.size());
    while (!text.empty()) {
        for (const std::string_view mark : byte_order_marks) {
            while (text.starts_with(mark)) text.remove_prefix(mark.size());
        }
        size_t length = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
        result += text.substr(0, length);
        if (length == text.size()) break;
        result += '\n';
        length += text.substr(length).starts_with("\r\n") ? 2 : 1;
        text.remove_prefix(length);
    }
    return result;
}

// ZBrush ends a file with a NUL, and DOS did with 0x1A. A line end may follow either.
void drop_end_marks(std::string& text) {
    using namespace std::string_view_literals;
    const size_t tail = text.find_last_not_of("\0\x1A\r\n\t "sv) + 1;
    text.resize(std::min(text.find_first_of("\0\x1A"sv, tail), text.size()));
}

}  // namespace

std::string decode_text(Bytes bytes) {
    std::string text = to_utf8(text_of(bytes));
    bytes = Bytes();
    drop_end_marks(text);
    if (text.find('\0') != std::string::npos) throw Error("it holds binary data where text should be");
    return clean_lines(text);
}

std::string read_text(const Path& path) {
    Bytes bytes = read_file(path);
    if (is_lfs_pointer(bytes)) throw Error(path, lfs_pointer_cause);
    return about_file(path, [&] { return decode_text(std::move(bytes)); });
}

std::string to_utf8(std::string_view text) {
    const bool is_ascii = std::ranges::all_of(text, [](unsigned char c) { return c > 0 && c < 128; });
    if (is_ascii) return std::string(text);
    if (const auto order = utf16_order(text)) return converted_from(Poco::UTF16Encoding(*order), text).text;
    // A stray byte does not outweigh many letters that are valid UTF-8.
    Converted as_utf8 = converted_from(Poco::UTF8Encoding(), text);
    const auto long_letters = std::ranges::count_if(text, [](unsigned char c) { return c >= 0xC0; });
    if (as_utf8.faults <= long_letters / 11) return std::move(as_utf8.text);
    return converted_from(Poco::Windows1252Encoding(), text).text;
}

bool is_lfs_pointer(ByteView bytes) {
    const std::string_view start = text_of(bytes).substr(0, 64);
    return start.find("version https://git-lfs.") <= 3 || start.starts_with("version https://hawser.");
}

std::optional<double> parse_number(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    double value = 0;
    const auto [end, status] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (status == std::errc::invalid_argument || end != word.data() + word.size()) return std::nullopt;
    // from_chars does not tell too small from too large.
    if (status == std::errc::result_out_of_range) return std::strtod(std::string(word).c_str(), nullptr);
    return value;
}

double as_typed(float value) {
    char text[32];
    double typed = value;
    std::from_chars(text, std::to_chars(text, std::end(text), value).ptr, typed);
    return typed;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\n\r\f\v";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& c : result) c = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
    return result;
}

std::string in_quotes(std::string_view text, size_t longest) {
    size_t length = std::min(text.size(), longest);
    while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) length--;  // keep characters whole
    std::string result = to_utf8(text.substr(0, length));
    std::ranges::replace_if(
        result, [](unsigned char c) { return c < ' ' || c == 127; }, '?');
    return "\"" + result + (length < text.size() ? "...\"" : "\"");
}

}  // namespace packer
