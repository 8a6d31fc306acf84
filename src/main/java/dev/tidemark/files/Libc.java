package dev.tidemark.files;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;

/** Linux's C library on x86-64 and AArch64, with the names of its manual. A path ends with a zero byte. */
final class Libc {
    static final int O_WRONLY = 1;
    static final int O_CREAT = 0100;
    static final int O_EXCL = 0200;
    static final int O_NOCTTY = 0400;
    static final int O_NONBLOCK = 04000;
    static final int O_NOFOLLOW = Platform.isARM() ? 0100000 : 0400000;
    static final int O_CLOEXEC = 02000000;

    static final int AT_FDCWD = -100;
    static final int AT_EMPTY_PATH = 0x1000;
    static final int POSIX_FADV_WILLNEED = 3;
    static final long UTIME_OMIT = (1L << 30) - 2;
    static final int EINTR = 4;

    private Libc() {}

    /** Fails with a {@link LinkageError} where JNA cannot be loaded, or the library lacks one of the calls. */
    static void link() {
        Native.register(Libc.class, NativeLibrary.getProcess());
    }

    /** Of a direct buffer's position. JNA would find it too, at several times the cost. */
    static long address(ByteBuffer buffer) {
        return Pointer.nativeValue(Native.getDirectBufferPointer(buffer)) + buffer.position();
    }

    static native int open(byte[] path, int flags, int mode);

    static native int statx(int descriptor, byte[] path, int flags, int mask, byte[] result);

    static native int posix_fadvise(int descriptor, long offset, long length, int advice);

    static native long pread(int descriptor, long address, long count, long offset);

    static native long write(int descriptor, long address, long count);

    static native int fdatasync(int descriptor);

    static native int syncfs(int descriptor);

    static native int close(int descriptor);

    static native int getdtablesize();

    static native int utimensat(int folder, byte[] path, long[] times, int flags);

    static native String strerror(int error);
}
