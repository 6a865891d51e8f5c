#include "formats/extras/glb/json/reader.h"

namespace pk::glb {
namespace {

bool is_one_of(char character, const char* set) { return *text_of(set, character).end != 0; }
bool is_digit(char character) { return character >= '0' && character <= '9'; }

const char* skip_all(const char* at, const char* set) {
    while (is_one_of(*at, set)) at++;
    return at;
}
const char* skip_spaces(const char* at) { return skip_all(at, " \t\r\n"); }

const char* end_of_value(const char* at) {
    if (*at != '"' && *at != '{' && *at != '[') return skip_all(at, "0123456789.-+eEtruefalsn");
    uint32_t depth = 0;
    do {
        if (*at == '{' || *at == '[') depth++;
        if (*at == '}' || *at == ']') depth--;
        at = *at == '"' ? end_of_string(at) : at + 1;
    } while (depth > 0);
    return at;
}

// Each of these returns where its piece ends, or null if that is malformed.

const char* check_digits(const char* at) { return is_digit(*at) ? skip_all(at, "0123456789") : nullptr; }

const char* check_number(const char* at) {
    if (*at == '-') at++;
    at = *at == '0' ? at + 1 : check_digits(at);
    if (at && *at == '.') at = check_digits(at + 1);
    if (at && is_one_of(*at, "eE")) at = check_digits(at + 1 + is_one_of(at[1], "+-"));
    return at;
}

const char* check_string(const char* at) {
    if (*at++ != '"') return nullptr;
    while (*at != '"') {
        if (uint8_t(*at) < ' ' || character_size(at) == 0) return nullptr;
        if (*at != '\\') {
            at += character_size(at);
        } else if (is_one_of(at[1], "\"\\/bfnrt") ||
                   (at[1] == 'u' && skip_all(at + 2, "0123456789abcdefABCDEF") - at >= 6)) {
            at += 2;
        } else {
            return nullptr;
        }
    }
    return at + 1;
}

const char* check_scalar(const char* at) {
    if (*at == '"') return check_string(at);
    const Text word = {at, skip_all(at, "truefalsn")};
    return word == text_of("true") || word == text_of("false") || word == text_of("null") ? word.end : check_number(at);
}

const char* check_key(const char* at) {
    at = check_string(skip_spaces(at));
    return at && *skip_spaces(at) == ':' ? skip_spaces(at) + 1 : nullptr;
}

const char* check_value(const char* at) {
    char closers[most_json_depth];
    uint32_t depth = 0;
    while (true) {
        at = skip_spaces(at);
        if (*at == '{' || *at == '[') {
            if (depth == most_json_depth) return nullptr;
            closers[depth++] = *at == '{' ? '}' : ']';
            if (*skip_spaces(++at) != closers[depth - 1]) {
                if (closers[depth - 1] == '}' && !(at = check_key(at))) return nullptr;
                continue;
            }
        } else if (!(at = check_scalar(at))) {
            return nullptr;
        }
        for (; depth > 0 && *skip_spaces(at) == closers[depth - 1]; depth--) at = skip_spaces(at) + 1;
        if (depth == 0) return at;
        at = skip_spaces(at);
        if (*at++ != ',' || (closers[depth - 1] == '}' && !(at = check_key(at)))) return nullptr;
    }
}

}  // namespace

const char* end_of_string(const char* quote) {
    const char* at = quote + 1;
    while (*at != '"') at += *at == '\\' ? 2 : 1;
    return at + 1;
}

Member member_at(const char* at) {
    at = skip_all(at, " \t\r\n,");
    const Json first = {{at, end_of_value(at)}};
    if (!first.is_string() || *skip_spaces(first.end) != ':') return {{}, first};
    at = skip_spaces(skip_spaces(first.end) + 1);
    return {first, {{at, end_of_value(at)}}};
}

int32_t Json::index() const {
    if (is_empty() || size() > 9) return -1;
    int32_t number = 0;
    for (const char* at = begin; at < end; at++) {
        if (!is_digit(*at)) return -1;
        number = 10 * number + (*at - '0');
    }
    return number;
}

Json Json::operator[](Text key) const {
    for (const Member& member : Members{if_object()}) {
        if (member.key.unquoted() == key) return member.value;
    }
    return {};
}

Json Json::at(const char* pointer) const {
    Json found = *this;
    for (Text step; *pointer; pointer = step.end) {
        step = text_of(pointer + 1, '/');
        found = found[step];
    }
    return found;
}

Json parse_json(const char* text) {
    const char* end = check_value(text);
    return end && !*skip_spaces(end) ? Json{{skip_spaces(text), end}} : Json{};
}

}  // namespace pk::glb
