// Reads the JSON that a scene carries, in place. It is checked once, and nothing that reads it afterwards can fail.
#pragma once

#include "formats/extras/glb/json/text.h"

namespace pk::glb {

constexpr uint32_t most_json_depth = 512;

struct Member;

// A well-formed value, or nothing if it is empty.
struct Json : Text {
    bool is_object() const { return !is_empty() && *begin == '{'; }
    bool is_array() const { return !is_empty() && *begin == '['; }
    bool is_string() const { return !is_empty() && *begin == '"'; }

    // Whether it is this string, written without escapes.
    bool is(const char* string) const { return is_string() && unquoted() == text_of(string); }
    Text unquoted() const { return {begin + 1, end - 1}; }

    // -1 unless it is a whole number from 0 to 999,999,999.
    int32_t index() const;

    // Nothing unless it is an object that has this member.
    Json operator[](Text key) const;
    Json operator[](const char* key) const { return (*this)[text_of(key)]; }

    // Follows a JSON pointer, such as "/collider/shape".
    Json at(const char* pointer) const;

    Json if_object() const { return is_object() ? *this : Json{}; }
    Json if_array() const { return is_array() ? *this : Json{}; }
};

// Of an object, or without a key of an array.
struct Member {
    Json key, value;
};

// The member that starts at `at`, after any spaces and comma. Its value is empty, and at the bracket, if the object or
// array ends there.
Member member_at(const char* at);

const char* end_of_string(const char* quote);

// For `for (const Member& member : Members{json})`. Other values than objects and arrays have none.
struct Members {
    Json container;

    struct Cursor {
        Member member;

        const Member& operator*() const { return member; }
        void operator++() { member = member_at(member.value.end); }
        bool operator!=(const Cursor& /*end*/) const { return !member.value.is_empty(); }
    };

    Cursor begin() const {
        return {container.is_object() || container.is_array() ? member_at(container.begin + 1) : Member{}};
    }
    Cursor end() const { return {}; }
};

// Nothing if the text is not JSON, or is nested deeper than `most_json_depth`.
Json parse_json(const char* text);

}  // namespace pk::glb
