#include "lib/embed/constants.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace packer {
namespace {

constexpr size_t pointer_size = 8, widest_alignment = 32;
constexpr uint64_t last_address = 0x480000;  // about where a linker puts constants

Bytes little_endian(uint64_t value, size_t size) {
    Bytes bytes;
    for (size_t i = 0; i < size; i++) bytes.push_back(uint8_t(value >> 8 * i));
    return bytes;
}

void pad(Bytes& bytes, size_t alignment) { bytes.resize((bytes.size() + alignment - 1) / alignment * alignment); }

// Hexadecimal, which no compiler rounds.
std::string float_literal(float value) {
    if (std::isfinite(value)) return fmt::format("{:a}f", double(value));
    return fmt::format("PK_BIT_CAST(float, {:#x}u)", std::bit_cast<uint32_t>(value));
}

// A question mark could start a trigraph.
std::string string_literal(std::string_view text) {
    constexpr size_t longest_piece = 4000;  // MSVC takes no literal of over 16,380 bytes, but joins shorter ones
    std::string literal = "\"";
    for (size_t count = 0; const char letter : text) {
        const bool is_plain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\' && letter != '?';
        literal += is_plain ? std::string(1, letter) : fmt::format("\\{:03o}", uint8_t(letter));
        if (++count % longest_piece == 0) literal += "\"\n\"";
    }
    return literal + "\"";
}

}  // namespace

Constant::Constant(std::string its_text, Bytes its_bytes, size_t its_alignment)
    : text(std::move(its_text)), bytes(std::move(its_bytes)), alignment(its_alignment) {}
Constant::Constant(uint8_t value) : Constant(std::to_string(value), {value}, 1) {}
Constant::Constant(uint16_t value) : Constant(std::to_string(value), little_endian(value, 2), 2) {}
Constant::Constant(uint32_t value) : Constant(std::to_string(value), little_endian(value, 4), 4) {}
Constant::Constant(int32_t value) : Constant(std::to_string(value), little_endian(uint32_t(value), 4), 4) {}
Constant::Constant(float value) : Constant(float_literal(value), little_endian(std::bit_cast<uint32_t>(value), 4), 4) {}
Constant::Constant(double value)
    : Constant(fmt::format("{:a}", value), little_endian(std::bit_cast<uint64_t>(value), 8), 8) {}
Constant::Constant(std::nullptr_t) : Constant("nullptr", Bytes(pointer_size), pointer_size) {}

Constant enumerator(std::string_view type, uint32_t value) {
    return {fmt::format("{}({})", type, value), little_endian(value, 4), 4};
}

Constant braces(const std::vector<Constant>& members) {
    Constant whole = {"{", {}, 1};
    for (const Constant& member : members) {
        whole.text += (&member == members.data() ? "" : ", ") + member.text;
        whole.alignment = std::max(whole.alignment, member.alignment);
        pad(whole.bytes, member.alignment);
        append(whole.bytes, member.bytes);
    }
    whole.text += "}";
    pad(whole.bytes, whole.alignment);
    return whole;
}

std::string byte_list(ByteView bytes) {
    constexpr size_t bytes_per_line = 28;
    std::string text;
    for (size_t i = 0; i < bytes.size(); i++) {
        if (i % bytes_per_line == 0) text += "\n    ";
        text += std::to_string(bytes[i]) + ",";
    }
    return text;
}

Constant ConstantPool::object(std::string_view type, const std::string& name, const Constant& value) {
    text_ += fmt::format("const {} {} = {};\n", type, name, value.text);
    return add("&" + name, value);
}

Constant ConstantPool::array(std::string_view type, std::string_view stem, const std::vector<Constant>& elements) {
    constexpr size_t line_length = 120;
    if (elements.empty()) return nullptr;
    const std::string name = fmt::format("{}_{}", stem, array_count_++);
    text_ += fmt::format("const {} {}[] = {{", type, name);
    for (size_t column = line_length; const Constant& element : elements) {
        if (column + element.text.size() + 2 > line_length) text_ += "\n   ", column = 3;
        text_ += " " + element.text + ",";
        column += element.text.size() + 2;
    }
    text_ += "\n};\n";
    return add(name, braces(elements));
}

void ConstantPool::alias(std::string_view type, std::string_view name, const Constant& pointer) {
    text_ += fmt::format("const {}* const {} = {};\n", type, name, pointer.text);
}

// An array of its own, as a literal would share its section with all of the runtime's, and keep them from being
// dropped.
Constant ConstantPool::string(const char* text) {
    if (const auto known = strings_.find(text); known != strings_.end()) return known->second;
    const std::string_view letters = text;
    const std::string name = fmt::format("text_{}", strings_.size());
    text_ += fmt::format("const char {}[] = {};\n", name, string_literal(letters));
    return strings_.emplace(letters, add(name, {{}, Bytes(text, text + letters.size() + 1), 1})).first->second;
}

Constant ConstantPool::pointer(std::string expression) const {
    return {std::move(expression), little_endian(last_address - size_, pointer_size), pointer_size};
}

Constant ConstantPool::add(std::string expression, const Constant& value) {
    Bytes& object = objects_.emplace_back(value.bytes);
    pad(object, std::bit_floor(std::clamp<size_t>(object.size(), 1, widest_alignment)));
    size_ += object.size();
    return pointer(std::move(expression));
}

// The last comes first. What lies side by side matters, as xz adapts to each kind of data in turn.
Bytes ConstantPool::bytes() const {
    Bytes bytes;
    for (auto object = objects_.rbegin(); object != objects_.rend(); ++object) append(bytes, *object);
    return bytes;
}

}  // namespace packer
