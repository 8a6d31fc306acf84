package dev.tidemark.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32;

/** Reads and copies the bytes of local files. */
final class Contents {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final ThreadLocal<ByteBuffer> BUFFER =
            ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(BUFFER_BYTES));
    private static final int OWNER_READS_AND_WRITES = 0600;

    private final Runnable safePoint;

    private interface Sink {
        void accept(ByteBuffer bytes) throws IOException;
    }

    /** The safe point is passed between any two blocks, and may throw to stop the work. */
    Contents(Runnable safePoint) {
        this.safePoint = safePoint;
    }

    int checksum(Path file) throws IOException {
        try (Disk.Input input = Disk.local().open(file)) {
            return checksum(input);
        }
    }

    int checksum(Disk.Input file) throws IOException {
        return read(file, bytes -> {});
    }

    boolean areEqual(Path one, Path other) throws IOException {
        return PortableDisk.requirePlain(one).size()
                        == PortableDisk.requirePlain(other).size()
                && Files.mismatch(one, other) < 0;
    }

    /** Gives the checksum of what it copied. As with {@code cp}, the copy is open to nobody whom the source shuts out. */
    int copy(Disk.Input source, Path target, boolean toStay) throws IOException {
        try (Disk.Output out = Disk.local().create(target, source.permissions() | OWNER_READS_AND_WRITES);
                var behind = new WriteBehind(out)) {
            return read(source, bytes -> {
                while (bytes.hasRemaining()) {
                    out.write(bytes);
                }
                behind.wrote(toStay ? bytes.limit() : 0);
            });
        }
    }

    private int read(Disk.Input file, Sink sink) throws IOException {
        // Unlike CRC-32C, this has processor support under every compiler of the JVM.
        var sum = new CRC32();
        ByteBuffer buffer = BUFFER.get();
        long total = 0;
        while (file.read(buffer.clear(), total)) {
            safePoint.run();
            total += buffer.position();
            sum.update(buffer.flip());
            sink.accept(buffer.rewind());
            // Counting spares the call that finds the end. A file that has grown is caught by its version.
            if (total == file.size()) {
                break;
            }
        }
        return (int) sum.getValue();
    }
}
