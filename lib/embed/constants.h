// C++ constants for a header. Each comes with the bytes that it compiles to on x86-64, so that it can be weighed.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "lib/base/bytes.h"

namespace packer {

// An initialiser.
struct Constant {
    std::string text;
    Bytes bytes;
    size_t alignment = 1;

    Constant(std::string text, Bytes bytes, size_t alignment);
    Constant(uint8_t value);
    Constant(uint16_t value);
    Constant(uint32_t value);
    Constant(int32_t value);
    Constant(float value);
    Constant(double value);  // finite
    Constant(std::nullptr_t);
};

Constant enumerator(std::string_view type, uint32_t value);

// Of a struct or an array.
Constant braces(const std::vector<Constant>& members);

template <class T>
std::vector<Constant> each_of(const T* values, size_t count) {
    return {values, values + count};
}

// Numbers with commas, in lines, for the inside of braces.
std::string byte_list(ByteView bytes);

// Definitions of constants, in the order in which they are added. Each is returned as a pointer to it.
class ConstantPool {
public:
    Constant object(std::string_view type, const std::string& name, const Constant& value);

    // Null if it is empty.
    Constant array(std::string_view type, std::string_view stem, const std::vector<Constant>& elements);

    // Gives a pointer a name, which takes no bytes.
    void alias(std::string_view type, std::string_view name, const Constant& pointer);

    Constant string(const char* text);

    // For an address that is spelled out, of something that is defined elsewhere.
    Constant pointer(std::string expression) const;

    const std::string& text() const { return text_; }
    Bytes bytes() const;  // as GCC lays them out

private:
    Constant add(std::string expression, const Constant& value);

    std::string text_;
    std::vector<Bytes> objects_;
    size_t size_ = 0;  // of all objects
    std::map<std::string, Constant> strings_;
    size_t array_count_ = 0;
};

}  // namespace packer
