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

// The stack holds the count of arguments, the arguments, a null and the environment.
extern "C" void unsqueeze(const long* stack) {
    static squeeze::Model model;
    static uint8_t program[1 << 26];
    const uint8_t* next = program_code;
    uint32_t code = 0;
    const auto shift = [&](uint8_t /*settled*/) { code = code << 8 | *next++; };
    for (int byte = 0; byte < 4; byte++) shift(0);

    squeeze::Interval interval;
    for (uint32_t place = 0; place < program_size; place++) {
        program[place] = model.code_byte([&](uint32_t chance) {
            const uint32_t bit = code <= interval.split(chance);
            interval.narrow(bit, chance, shift);
            return bit;
        });
    }
    const long file = system_call(SYS_memfd_create, long("intro"), 0, 0, 0);
    system_call(SYS_write, file, long(program), program_size, 0);
    system_call(SYS_execveat, file, long(""), long(stack + 1), long(stack + stack[0] + 2));
    system_call(SYS_exit, 1, 0, 0, 0);
}
