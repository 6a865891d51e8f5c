// Writes JSON into a buffer of a fixed size. The last byte tells whether a comma is due, so going back undoes anything.
#pragma once

#include "formats/extras/glb/json/text.h"

namespace pk::glb {

class JsonWriter {
public:
    JsonWriter(char* buffer, size_t size) : start_(buffer), next_(buffer), end_(buffer + size) {}

    bool is_full() const { return is_full_; }
    bool met_infinity() const { return met_infinity_; }  // or another number that no float holds

    char* mark() const { return next_; }
    void go_back(char* mark) { next_ = mark; }

    void put(char character);
    void put(Text text);
    void put(const char* text) { put(text_of(text)); }
    void put_digits(uint32_t number);

    // What must come before a value: a comma if one is due, and the key unless it is null, as it is in an array.
    void start(const char* key);
    void start(Text key);

    void raw(const char* key, Text json);
    void raw(const char* key, const char* json) { raw(key, text_of(json)); }
    void string(const char* key, const char* text);  // malformed UTF-8 becomes U+FFFD
    void put_escaped(const char* text);
    void whole(const char* key, uint32_t number);
    void real(const char* key, float number);      // with the fewest digits that give the same float
    void precise(const char* key, double number);  // with 15 digits
    void reals(const char* key, const float* numbers, uint32_t count);

    // Each leaves itself out if `write` writes nothing, unless it has no key.
    template <class Key, class Write>
    void object(Key key, const Write& write) {
        const Opening opening = open(key, '{');
        write();
        close(opening, '}');
    }
    template <class Key, class Write>
    void array(Key key, const Write& write) {
        const Opening opening = open(key, '[');
        write();
        close(opening, ']');
    }
    template <class Write>
    void object(const Write& write) {
        object(Text{}, write);
    }

private:
    struct Opening {
        char *before, *inside;  // the second is null if it stays even when it is empty
    };

    Opening open(Text key, char bracket);
    Opening open(const char* key, char bracket) { return open(text_of(key), bracket); }
    void close(const Opening& opening, char bracket);
    void put_decimal(double number, bool is_float);

    char *start_, *next_, *end_;
    bool is_full_ = false, met_infinity_ = false;
};

}  // namespace pk::glb
