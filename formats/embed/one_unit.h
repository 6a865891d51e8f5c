// Comes first when the whole runtime is one translation unit, as in an embedded header.
#pragma once

#include "formats/embed/memory_functions.h"

#ifdef __GNUC__
// Every later `namespace pk` reopens this one. So nothing but the C API is visible to the linker, and the compiler
// drops what no stage of this build uses.
inline namespace {
namespace pk {}
}  // namespace
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wsubobject-linkage"  // of pk_meter, which only the tool uses
#endif
#endif
