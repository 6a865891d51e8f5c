// The bytes of a .pk file in, those of a GLB out: Packer.PkToGlb.Convert(bytes). It needs no unsafe code.
using System;
using System.IO;
using System.Runtime.InteropServices;

namespace Packer {
    public static class PkToGlb {
        const string Runtime = "packer_runtime_shared";
        const CallingConvention C = CallingConvention.Cdecl;

        [StructLayout(LayoutKind.Sequential)]
        struct Need {
            public UIntPtr Kept, Scratch;
        }

        [StructLayout(LayoutKind.Sequential)]
        struct Memory : IDisposable {
            IntPtr block, size, scratch, scratchSize;

            public Memory(Need need) : this() {
                size = new IntPtr(checked((long)((ulong)need.Kept + (ulong)need.Scratch)));
                block = Marshal.AllocHGlobal(size);
            }
            public void Dispose() => Marshal.FreeHGlobal(block);
        }

        [StructLayout(LayoutKind.Sequential)]
        struct PkFile {
            public Need Need, SceneNeed;
            public uint Profile, Version, SceneStages, MeshStages, ClipStages, RecipeStages;
            IntPtr own0, own1, own2, own3, own4;
        }

        [StructLayout(LayoutKind.Sequential)]
        struct Glb {
            public IntPtr Bytes, Size, Meshes, Notes;
            public uint NoteCount;
        }

        [UnmanagedFunctionPointer(C)]
        delegate IntPtr Zstd(IntPtr to, IntPtr capacity, IntPtr from, IntPtr size);

        [DllImport(Runtime, CallingConvention = C)]
        static extern IntPtr pk_status_text(int status);
        [DllImport(Runtime, CallingConvention = C)]
        static extern int pk_open(out PkFile file, IntPtr bytes, IntPtr size, Zstd zstd);
        [DllImport(Runtime, CallingConvention = C)]
        static extern int pk_needs_zstd(ref PkFile file);
        [DllImport(Runtime, CallingConvention = C)]
        static extern int pk_load(ref PkFile file, ref Memory memory, out IntPtr scene);
        [DllImport(Runtime, CallingConvention = C)]
        static extern Need pk_glb_need(ref PkFile file, IntPtr scene, IntPtr options);
        [DllImport(Runtime, CallingConvention = C)]
        static extern int pk_write_glb(ref PkFile file, IntPtr scene, IntPtr options, ref Memory memory, out Glb glb);
        [DllImport("libzstd", CallingConvention = C)]
        static extern uint ZSTD_versionNumber();
        [DllImport("libzstd", CallingConvention = C)]
        static extern IntPtr ZSTD_decompress(IntPtr to, IntPtr capacity, IntPtr from, IntPtr size);

#if ENABLE_IL2CPP
        [AOT.MonoPInvokeCallback(typeof(Zstd))]
#endif
        static IntPtr Decompress(IntPtr to, IntPtr capacity, IntPtr from, IntPtr size) {
            return ZSTD_decompress(to, capacity, from, size);
        }
        static readonly Zstd decompress = Decompress;  // in a field, so that it is never collected

        static void Check(int status) {
            if (status != 0) throw new InvalidDataException(Marshal.PtrToStringAnsi(pk_status_text(status)));
        }

        public static byte[] Convert(byte[] packed) {
            GCHandle pinned = GCHandle.Alloc(packed, GCHandleType.Pinned);  // the scene points into these bytes
            Memory loaded = new Memory(), written = new Memory();
            try {
                Check(pk_open(out PkFile file, pinned.AddrOfPinnedObject(), (IntPtr)packed.Length, decompress));
                if (pk_needs_zstd(ref file) != 0) ZSTD_versionNumber();  // without libzstd, throw here and not under C
                loaded = new Memory(file.Need);
                Check(pk_load(ref file, ref loaded, out IntPtr scene));
                written = new Memory(pk_glb_need(ref file, scene, IntPtr.Zero));
                Check(pk_write_glb(ref file, scene, IntPtr.Zero, ref written, out Glb glb));
                byte[] bytes = new byte[(long)glb.Size];
                Marshal.Copy(glb.Bytes, bytes, 0, bytes.Length);
                return bytes;
            } finally {
                written.Dispose();
                loaded.Dispose();
                pinned.Free();
            }
        }
    }
}
