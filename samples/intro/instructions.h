// Follows x86-64 code byte by byte, so that a model knows which field of an instruction comes next. It need not be
// right, only the same in both directions: it falls back into step within a few instructions of a mistake.
#pragma once

#include <array>
#include <cstdint>

namespace squeeze {

// What follows each one-byte opcode: an immediate of 1 byte (b) or 4 (d), or a relative address (a). A capital has a
// ModRM byte first, M has only that, and p is a prefix.
constexpr char opcode_map[] =
    "MMMMbd..MMMMbd.p"
    "MMMMbd..MMMMbd.."
    "MMMMbd..MMMMbd.."
    "MMMMbd..MMMMbd.."
    "pppppppppppppppp"
    "................"
    "...M..p.dDbB...."
    "bbbbbbbbbbbbbbbb"
    "BD.BMMMMMMMMMMMM"
    "................"
    "........bd......"
    "bbbbbbbbdddddddd"
    "BB....BD........"
    "MMMM....MMMMMMMM"
    "........ad.b...."
    "..pp..MM......MM";

// A form is the bytes of its immediate, and perhaps these.
constexpr uint8_t immediate_mask = 7, has_modrm = 8, prefix_form = 2, address_form = 3;

// Two to a byte, as this table is not compressed.
constexpr auto forms = [] {
    std::array<uint8_t, 128> table = {};
    for (int opcode = 0; opcode < 256; opcode++) {
        const char letter = opcode_map[opcode], small = char(letter | 32);
        const int form = small == 'b'   ? 1
                         : small == 'd' ? 4
                         : small == 'p' ? prefix_form
                         : small == 'a' ? address_form
                                        : 0;
        table[opcode / 2] |= uint8_t((form | (letter != small ? has_modrm : 0)) << opcode % 2 * 4);
    }
    return table;
}();

// Starts as zeroed memory.
struct Instructions {
    enum Field : uint8_t { start, after_prefix, modrm, sib, operands };  // the last counts the bytes that are left too
    struct Fields {
        uint8_t prefix, opcode, modrm, operand;  // of the operands, only the first byte that is not 0
    };

    // Contexts choose from the bytes of these.
    uint64_t last_bytes;
    Fields current, previous[3];
    uint8_t field;

    uint8_t operand_bytes;
    uint8_t address_bytes;  // that are left of a relative address

    void add(uint8_t byte) {
        last_bytes = last_bytes << 8 | byte;
        if (field <= after_prefix) {
            if (!add_opcode(byte)) return;
        } else if (field < operands) {
            if (!add_addressing(byte)) return;
        } else {
            if (!current.operand) current.operand = byte;
            operand_bytes--;
            address_bytes -= address_bytes != 0;
        }
        field = operands + operand_bytes;
        if (operand_bytes) return;
        previous[2] = previous[1], previous[1] = previous[0], previous[0] = current, current = {};
        field = start;
    }

    // These two return whether only operands are left.
    bool add_opcode(uint8_t byte) {
        constexpr uint8_t escape = 0x0f, long_jumps = 0x80;
        uint8_t form = forms[byte / 2] >> byte % 2 * 4 & 15;
        if (field == after_prefix && uint8_t(last_bytes >> 8) == escape)
            form = (byte & 0xf0) == long_jumps ? 4 : has_modrm;
        if (form == prefix_form) {
            current.prefix += byte;
            field = after_prefix;
            return false;
        }
        current.opcode = byte;
        if (form == address_form) form = address_bytes = 4;
        operand_bytes = form & immediate_mask;
        field = modrm;
        return form < has_modrm;
    }

    bool add_addressing(uint8_t byte) {
        if (field == modrm) current.modrm = byte;
        const int mode = current.modrm >> 6, base = byte & 7;
        if (field++ == modrm && mode < 3 && base == 4) return false;
        if ((current.modrm & 0xc7) == 5) address_bytes = 4;
        operand_bytes += mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
        return true;
    }
};

}  // namespace squeeze
