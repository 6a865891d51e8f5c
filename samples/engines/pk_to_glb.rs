//! The bytes of a .pk file in, those of a GLB out. Put the runtime's folder on the linker's path.
use std::ffi::{c_char, c_int, c_void, CStr};
use std::ptr::null;

#[repr(C)]
#[derive(Clone, Copy)]
struct Need {
    kept: usize,
    scratch: usize,
}

#[repr(C)]
struct Memory {
    block: *mut u64,
    size: usize,
    scratch: *const c_void,
    scratch_size: usize,
}

#[repr(C)]
struct File {
    need: Need,
    scene_need: Need,
    profile: c_int,
    version: u32,
    stages: [u32; 4],
    own: [*const c_void; 5],
}

#[repr(C)]
struct Glb {
    bytes: *const u8,
    size: usize,
    meshes: *const i32,
    notes: *const c_void,
    note_count: u32,
}

type Opaque = *const c_void;
type Zstd = unsafe extern "C" fn(*mut c_void, usize, Opaque, usize) -> usize;

#[link(name = "packer_runtime")] // or "packer_runtime_shared"
unsafe extern "C" {
    fn pk_status_text(status: c_int) -> *const c_char;
    fn pk_open(file: &mut File, bytes: *const u8, size: usize, zstd: Option<Zstd>) -> c_int;
    fn pk_load(file: &File, memory: &Memory, scene: &mut Opaque) -> c_int;
    fn pk_glb_need(file: &File, scene: Opaque, options: Opaque) -> Need;
    fn pk_write_glb(file: &File, scene: Opaque, options: Opaque, memory: &Memory, glb: &mut Glb) -> c_int;
}

#[link(name = "zstd")]
unsafe extern "C" {
    fn ZSTD_decompress(to: *mut c_void, capacity: usize, from: Opaque, size: usize) -> usize;
}

fn check(status: c_int) -> Result<(), String> {
    match status {
        0 => Ok(()),
        _ => Err(unsafe { CStr::from_ptr(pk_status_text(status)) }.to_string_lossy().into()),
    }
}

/// The result points into the spare room of `words`, whose type aligns it.
fn allocate(need: Need, words: &mut Vec<u64>) -> Result<Memory, String> {
    let size = need.kept.saturating_add(need.scratch);
    words.try_reserve_exact(size.div_ceil(8)).map_err(|error| error.to_string())?;
    Ok(Memory { block: words.as_mut_ptr(), size, scratch: null(), scratch_size: 0 })
}

pub fn pk_to_glb(packed: &[u8]) -> Result<Vec<u8>, String> {
    let (mut loaded, mut written) = (Vec::new(), Vec::new());
    // SAFETY: zero is valid in every field, and all that the runtime points into outlives the final copy.
    unsafe {
        let (mut file, mut scene, mut glb): (File, Opaque, Glb) = std::mem::zeroed();
        check(pk_open(&mut file, packed.as_ptr(), packed.len(), Some(ZSTD_decompress)))?;
        check(pk_load(&file, &allocate(file.need, &mut loaded)?, &mut scene))?;
        let memory = allocate(pk_glb_need(&file, scene, null()), &mut written)?;
        check(pk_write_glb(&file, scene, null(), &memory, &mut glb))?;
        Ok(std::slice::from_raw_parts(glb.bytes, glb.size).to_vec())
    }
}
