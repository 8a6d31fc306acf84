package dev.tidemark.files;

import com.sun.jna.Native;
import dev.tidemark.control.FileVersion;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * The disk as Linux offers it: it reads ahead, flushes a whole file system, and takes fewer calls for a file than the JDK.
 * A call on a path that fails is made again the portable way, which says why in the usual words.
 */
final class LinuxDisk implements Disk {
    private static final Disk PORTABLE = new PortableDisk();

    static final Disk IF_AVAILABLE = isAvailable() ? new LinuxDisk() : PORTABLE;

    /** Beyond this, the system reads ahead by itself. */
    private static final long READ_AHEAD_BYTES = 128 << 10;

    /** Of the process's limit of open files, these are left to its jars, connections and other work. */
    private static final int OTHER_DESCRIPTORS = 640;

    /** It does not wait, so a pipe that has taken a file's name is opened and then refused. */
    private static final int READING = Libc.O_NONBLOCK | Libc.O_NOFOLLOW | Libc.O_NOCTTY | Libc.O_CLOEXEC;

    private static final int CREATING = Libc.O_WRONLY | Libc.O_CREAT | Libc.O_EXCL | Libc.O_CLOEXEC;
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final Charset NAMES = Charset.forName(System.getProperty("sun.jnu.encoding"));

    private LinuxDisk() {}

    private static boolean isAvailable() {
        if (!System.getProperty("os.name").equals("Linux")
                || !Set.of("amd64", "aarch64").contains(System.getProperty("os.arch"))) {
            return false;
        }
        try {
            Libc.link();
            return true;
        } catch (LinkageError unavailable) {
            return false;
        }
    }

    @Override
    public Input open(Path file) throws IOException {
        int descriptor = Libc.open(spell(file), READING, 0);
        if (descriptor >= 0) {
            Statx facts = Statx.of(descriptor);
            if (facts.isPlainFile()) {
                return new Reading(new Descriptor(descriptor), facts.size(), facts.permissions());
            }
            Libc.close(descriptor);
        }
        return PORTABLE.open(file);
    }

    @Override
    public Output create(Path file, int permissions) throws IOException {
        int descriptor = Libc.open(spell(file), CREATING, permissions);
        return descriptor < 0 ? PORTABLE.create(file, permissions) : new Writing(new Descriptor(descriptor));
    }

    @Override
    public void setModified(Path file, long nanos) throws IOException {
        long[] times = {
            0, Libc.UTIME_OMIT, Math.floorDiv(nanos, NANOS_PER_SECOND), Math.floorMod(nanos, NANOS_PER_SECOND)
        };
        if (Libc.utimensat(Libc.AT_FDCWD, spell(file), times, 0) != 0) {
            PORTABLE.setModified(file, nanos);
        }
    }

    @Override
    public Volume volumeOf(Path folder) {
        int descriptor = Libc.open(spell(folder), Libc.O_NONBLOCK | Libc.O_CLOEXEC, 0);
        return descriptor < 0 ? Volume.NONE : new Mounted(new Descriptor(descriptor));
    }

    @Override
    public int roomToReadAhead() {
        return Math.max(0, Libc.getdtablesize() - OTHER_DESCRIPTORS);
    }

    private static byte[] spell(Path path) {
        byte[] name = path.toString().getBytes(NAMES);
        return Arrays.copyOf(name, name.length + 1);
    }

    /** Makes a call until no signal breaks it off. */
    private static int checked(LongSupplier call) throws IOException {
        while (true) {
            long result = call.getAsLong();
            if (result >= 0) {
                return Math.toIntExact(result);
            }
            failUnlessSignalled();
        }
    }

    private static void failUnlessSignalled() throws IOException {
        int error = Native.getLastError();
        if (error != Libc.EINTR) {
            throw new IOException(Libc.strerror(error));
        }
    }

    /** Forgets its number when it is closed, as the system gives that to the next file. */
    private static final class Descriptor implements Closeable {
        private int number;

        Descriptor(int number) {
            this.number = number;
        }

        @Override
        public void close() throws IOException {
            int open = number;
            number = -1;
            if (open >= 0 && Libc.close(open) != 0) {
                failUnlessSignalled();
            }
        }
    }

    private record Reading(Descriptor file, long size, int permissions) implements Input {
        @Override
        public void readAhead() {
            Libc.posix_fadvise(file.number, 0, READ_AHEAD_BYTES, Libc.POSIX_FADV_WILLNEED);
        }

        @Override
        public boolean isStill(FileVersion version) {
            Statx facts = Statx.of(file.number);
            return facts.isPlainFile() && facts.version().isSameAs(version);
        }

        @Override
        public boolean read(ByteBuffer into, long offset) throws IOException {
            int count = checked(() -> Libc.pread(file.number, Libc.address(into), into.remaining(), offset));
            into.position(into.position() + count);
            return count > 0;
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }

    private record Writing(Descriptor file) implements Output {
        @Override
        public void write(ByteBuffer bytes) throws IOException {
            bytes.position(
                    bytes.position() + checked(() -> Libc.write(file.number, Libc.address(bytes), bytes.remaining())));
        }

        @Override
        public void force() throws IOException {
            checked(() -> Libc.fdatasync(file.number));
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }

    private record Mounted(Descriptor folder) implements Volume {
        @Override
        public boolean flush() {
            return Libc.syncfs(folder.number) == 0;
        }

        @Override
        public void close() throws IOException {
            folder.close();
        }
    }
}
