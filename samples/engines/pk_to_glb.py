#!/usr/bin/env python3
"""The bytes of a .pk file in, those of a GLB out. As a program: pk_to_glb.py LIBRARY IN.pk OUT.glb"""
import mmap
import sys
from ctypes import CDLL, Structure, byref, c_char, c_char_p, c_int, c_size_t, c_uint32, c_void_p
from ctypes import addressof, string_at
from ctypes.util import find_library
from pathlib import Path


class Need(Structure):
    _fields_ = [("kept", c_size_t), ("scratch", c_size_t)]


class Memory(Structure):
    _fields_ = [("block", c_void_p), ("size", c_size_t), ("scratch", c_void_p), ("scratch_size", c_size_t)]


class File(Structure):
    _fields_ = [("need", Need), ("scene_need", Need), ("profile", c_int), ("version", c_uint32),
                ("stages", c_uint32 * 4), ("own", c_void_p * 5)]


class Glb(Structure):
    _fields_ = [("bytes", c_void_p), ("size", c_size_t), ("meshes", c_void_p), ("notes", c_void_p),
                ("note_count", c_uint32)]


def allocate(need: Need) -> Memory:
    """Maps the pages, so that those which the runtime never touches cost nothing. They live as long as the result."""
    size = need.kept + need.scratch
    pages = c_char.from_buffer(mmap.mmap(-1, max(size, 1)))
    memory = Memory(addressof(pages), size)
    memory.pages = pages
    return memory


def pk_to_glb(runtime: CDLL, packed: bytes) -> bytes:
    """`runtime` is CDLL of packer_runtime_shared. Raises ValueError for a file that it refuses."""
    runtime.pk_status_text.restype = c_char_p
    runtime.pk_glb_need.restype = Need

    def check(status: int) -> None:
        if status != 0:
            raise ValueError(runtime.pk_status_text(status).decode())

    file, scene, glb = File(), c_void_p(), Glb()
    check(runtime.pk_open(byref(file), packed, c_size_t(len(packed)), None))
    if runtime.pk_needs_zstd(byref(file)) and (zstd := find_library("zstd") or find_library("libzstd")):
        check(runtime.pk_open(byref(file), packed, c_size_t(len(packed)), CDLL(zstd).ZSTD_decompress))
    loaded = allocate(file.need)
    check(runtime.pk_load(byref(file), byref(loaded), byref(scene)))
    written = allocate(runtime.pk_glb_need(byref(file), scene, None))
    check(runtime.pk_write_glb(byref(file), scene, None, byref(written), byref(glb)))
    return string_at(glb.bytes, glb.size)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit("usage: pk_to_glb.py LIBRARY IN.pk OUT.glb")
    try:
        Path(sys.argv[3]).write_bytes(pk_to_glb(CDLL(sys.argv[1]), Path(sys.argv[2]).read_bytes()))
    except (OSError, ValueError) as error:
        sys.exit(f"{sys.argv[2]}: {error}")
