// The start of the final executable, for x86-64 Linux and without any library: it decodes the real program into a file
// in memory, and becomes that.
#include <fcntl.h>
#include <sys/syscall.h>

#include "squeeze.h"

extern "C" const uint32_t program_size;
extern "C" const uint8_t program_code[];

asm(R"(
    .section .rodata
program_size:
    .incbin "intro.squeezed"
    .set program_code, program_size + 4
    .text
    .globl _start
_start:
    mov %rsp, %rdi
    call unsqueeze
)");

// The fifth argument is that of execveat, and the other calls ignore it.
static long system_call(long number, long first, long second, long third, long fourth) {
    asm volatile("mov %4, %%r10; mov %5, %%r8d; syscall"
                 : "+a"(number)
                 : "D"(first), "S"(second), "d"(third), "r"(fourth), "i"(AT_EMPTY_PATH)
                 : "rcx", "r8", "r10", "r11", "memory");
    return number;
}

// It starts as zeros: an interval in which four bytes are settled.
struct Decoder {
    squeeze::Interval interval;
    uint32_t window, bytes_read;

    uint32_t code(uint32_t chance) {
        for (; interval.is_settled(); interval.shift()) window = window << 8 | program_code[bytes_read++];
        const uint32_t split = interval.split(chance), bit = window <= split;
        interval.narrow(bit, split);
        return bit;
    }
};

struct State {
    Decoder decoder;
    squeeze::Model model;
};

// Not inlined, as a pointer to the state makes shorter instructions than its address does.
[[gnu::noinline]] static void decode(State& state, uint8_t* program) {
    for (uint32_t place = 0; place < program_size; place++) {
        const bool ends_address = state.model.instructions.address_bytes == 1;
        program[place] = state.model.code_byte(state.decoder);
        if (ends_address) squeeze::shift_address(program + place - 3, 3 - place);
    }
}

// The stack holds the count of arguments, the arguments, a null and the environment.
extern "C" void unsqueeze(const long* stack) {
    static State state;
    static uint8_t program[1 << 26];
    decode(state, program);
    const long file = system_call(SYS_memfd_create, long("intro"), 0, 0, 0);
    system_call(SYS_write, file, long(program), program_size, 0);
    system_call(SYS_execveat, file, long(""), long(stack + 1), long(stack + stack[0] + 2));
    system_call(SYS_exit, 1, 0, 0, 0);
}
