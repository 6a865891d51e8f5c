#include "lib/base/text.h"

#include <iconv.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "lib/base/error.h"

namespace packer {
namespace {

bool is_ascii(std::string_view text) {
    return std::ranges::all_of(text, [](unsigned char c) { return c < 128; });
}

std::optional<std::string> transcode(std::string_view text, const char* from, const char* to) {
    constexpr size_t most_growth = 3;
    std::string result(text.size() * most_growth, '\0');
    iconv_t converter = ::iconv_open(to, from);
    if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
    char* in = const_cast<char*>(text.data());
    char* out = result.data();
    size_t in_left = text.size(), out_left = result.size();
    ::iconv(converter, &in, &in_left, &out, &out_left);
    ::iconv_close(converter);
    if (in_left > 0) return std::nullopt;
    result.resize(result.size() - out_left);
    return result;
}

// Without a byte order mark, UTF-16 shows by the zero halves of its first two characters.
const char* utf16_kind(std::string_view text) {
    if (text.starts_with("\xFF\xFE")) return "UTF-16LE";
    if (text.starts_with("\xFE\xFF")) return "UTF-16BE";
    if (text.size() < 4) return nullptr;
    if (text[0] && !text[1] && text[2] && !text[3]) return "UTF-16LE";
    if (!text[0] && text[1] && !text[2] && text[3]) return "UTF-16BE";
    return nullptr;
}

// Line by line, because files that were joined or edited by hand mix encodings, and repeat the byte order mark.
std::string clean_lines(std::string_view text) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    std::string result;
    result.reserve(text.size());
    while (!text.empty()) {
        while (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
        size_t length = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
        const std::string_view line = text.substr(0, length);
        if (is_ascii(line)) {
            result += line;
        } else {
            result += to_utf8(line);
        }
        if (length == text.size()) break;
        result += '\n';
        length += text.substr(length).starts_with("\r\n") ? 2 : 1;
        text.remove_prefix(length);
    }
    return result;
}

}  // namespace

std::string decode_text(Bytes bytes) {
    if (const char* kind = utf16_kind(text_of(bytes))) {
        const std::optional<std::string> converted = transcode(text_of(bytes), kind, "UTF-8");
        if (!converted) throw Error("it begins like UTF-16 text, but is cut short or damaged");
        bytes.assign(converted->begin(), converted->end());
    }
    constexpr uint8_t dos_end_of_file = 0x1A;
    while (!bytes.empty() && (bytes.back() == 0 || bytes.back() == dos_end_of_file)) bytes.pop_back();
    if (text_of(bytes).find('\0') != std::string_view::npos) throw Error("it holds binary data where text should be");
    return clean_lines(text_of(bytes));
}

std::string read_text(const Path& path) {
    Bytes bytes = read_file(path);
    if (is_lfs_pointer(bytes)) throw Error(path, lfs_pointer_cause);
    return about_file(path, [&] { return decode_text(std::move(bytes)); });
}

std::string to_utf8(std::string_view text) {
    if (is_ascii(text) || transcode(text, "UTF-8", "UTF-16LE")) return std::string(text);
    if (std::optional<std::string> converted = transcode(text, "WINDOWS-1252", "UTF-8")) return *converted;
    return transcode(text, "ISO-8859-1", "UTF-8").value_or("");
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
