#include "formats/extras/glb/json/writer.h"

namespace pk::glb {
namespace {

constexpr int32_t most_digits = 16;

// `digits` times ten to the `exponent`, without zeros at either end.
struct Decimal {
    char digits[most_digits];
    int32_t first, last, exponent;
};

double times_power_of_ten(double number, int32_t exponent) {
    double power = 1;
    for (int32_t i = 0; i < exponent || i < -exponent; i++) power *= 10;
    return exponent < 0 ? number / power : number * power;
}

// A positive number, rounded to a multiple of ten to the `exponent`. It goes in two halves, as 32-bit processors cannot
// divide 64-bit integers by themselves.
Decimal decimal_of(double number, int32_t exponent, double& rounded) {
    constexpr int32_t half = 100000000;
    const double scaled = times_power_of_ten(number, -exponent) + 0.5;
    int32_t high = int32_t(scaled / half), low = int32_t(scaled - double(high) * half);
    if (low < 0) high--, low += half;
    rounded = times_power_of_ten(double(high) * half + low, exponent);

    Decimal decimal = {{}, 0, most_digits - 1, exponent};
    for (int32_t place = most_digits / 2 - 1; place >= 0; place--, high /= 10, low /= 10) {
        decimal.digits[place] = char('0' + high % 10);
        decimal.digits[place + most_digits / 2] = char('0' + low % 10);
    }
    while (decimal.digits[decimal.first] == '0') decimal.first++;
    for (; decimal.digits[decimal.last] == '0'; decimal.last--) decimal.exponent++;
    return decimal;
}

Decimal shortest_decimal(double number, bool is_float) {
    int32_t magnitude = 0;
    for (double rest = number; rest >= 10; rest /= 10) magnitude++;
    for (double rest = number; rest < 1; rest *= 10) magnitude--;
    for (int32_t digits = is_float ? 6 : 15;; digits++) {
        double rounded = 0;
        const Decimal decimal = decimal_of(number, magnitude + 1 - digits, rounded);
        if (digits > 9 || (rounded < 3.4e38 && float(rounded) == float(number))) return decimal;
    }
}

}  // namespace

void JsonWriter::put(char character) {
    if (next_ == end_) {
        is_full_ = true;
    } else {
        *next_++ = character;
    }
}

void JsonWriter::put(Text text) {
    for (const char* at = text.begin; at != text.end; at++) put(*at);
}

void JsonWriter::put_digits(uint32_t number) {
    uint32_t unit = 1;
    while (number / unit >= 10) unit *= 10;
    for (; unit > 0; unit /= 10) put(char('0' + number / unit % 10));
}

void JsonWriter::start(Text key) {
    if (next_ != start_ && next_[-1] != '{' && next_[-1] != '[' && next_[-1] != ':') put(',');
    if (!key.begin) return;
    put('"');
    put(key);
    put("\":");
}

void JsonWriter::start(const char* key) { start(key ? text_of(key) : Text{}); }

void JsonWriter::raw(const char* key, Text json) {
    start(key);
    put(json);
}

void JsonWriter::put_escaped(const char* text) {
    while (*text) {
        const uint32_t size = character_size(text);
        if (size == 0) {
            put("\\ufffd");
        } else if (uint8_t(*text) < ' ') {
            put(*text < 16 ? "\\u000" : "\\u001");
            put("0123456789abcdef"[*text & 15]);
        } else {
            if (*text == '"' || *text == '\\') put('\\');
            put(Text{text, text + size});
        }
        text += size ? size : 1;
    }
}

void JsonWriter::string(const char* key, const char* text) {
    raw(key, "\"");
    put_escaped(text);
    put('"');
}

void JsonWriter::whole(const char* key, uint32_t number) {
    start(key);
    put_digits(number);
}

void JsonWriter::put_decimal(double number, bool is_float) {
    const double size = number < 0 ? -number : number;
    const bool is_finite = size <= 3.4028235e38;
    met_infinity_ |= !is_finite;
    if (!is_finite || size < 1e-46) return put('0');

    if (number < 0) put('-');
    const Decimal decimal = shortest_decimal(size, is_float);
    const int32_t point = decimal.last + 1 + decimal.exponent;  // the place of the first digit after it
    if (decimal.exponent > 6 || point < decimal.first - 4) {
        put(Text{decimal.digits + decimal.first, decimal.digits + decimal.last + 1});
        put(decimal.exponent < 0 ? "e-" : "e");
        return put_digits(uint32_t(decimal.exponent < 0 ? -decimal.exponent : decimal.exponent));
    }
    for (int32_t place = point > decimal.first ? decimal.first : point - 1; place <= decimal.last || place < point;
         place++) {
        if (place == point) put('.');
        put(place >= decimal.first && place <= decimal.last ? decimal.digits[place] : '0');
    }
}

void JsonWriter::real(const char* key, float number) {
    start(key);
    put_decimal(number, true);
}

void JsonWriter::precise(const char* key, double number) {
    start(key);
    put_decimal(number, false);
}

void JsonWriter::reals(const char* key, const float* numbers, uint32_t count) {
    array(key, [&] {
        for (uint32_t i = 0; i < count; i++) real(nullptr, numbers[i]);
    });
}

JsonWriter::Opening JsonWriter::open(Text key, char bracket) {
    char* before = next_;
    start(key);
    put(bracket);
    return {before, key.begin ? next_ : nullptr};
}

void JsonWriter::close(const Opening& opening, char bracket) {
    if (next_ == opening.inside) {
        next_ = opening.before;
    } else {
        put(bracket);
    }
}

}  // namespace pk::glb
