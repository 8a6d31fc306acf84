package dev.tidemark.files;

import dev.tidemark.control.FileVersion;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.TimeUnit;

/** What Linux says of an open file, in a {@code struct statx}. Its layout is the same on every processor. */
final class Statx {
    /** Type, mode, last-modified time, change time and size. */
    private static final int WANTED = 0x1 | 0x2 | 0x40 | 0x80 | 0x200;

    private static final int BYTES = 256;
    private static final int MASK = 0;
    private static final int MODE = 28;
    private static final int SIZE = 40;
    private static final int CHANGED = 96;
    private static final int MODIFIED = 112;

    private static final int TYPE_BITS = 0170000;
    private static final int PLAIN_FILE = 0100000;
    private static final byte[] NO_PATH = {0};

    private final ByteBuffer fields;

    private Statx(byte[] answer) {
        fields = ByteBuffer.wrap(answer).order(ByteOrder.nativeOrder());
    }

    static Statx of(int descriptor) {
        byte[] answer = new byte[BYTES];
        Libc.statx(descriptor, NO_PATH, Libc.AT_EMPTY_PATH, WANTED, answer);
        return new Statx(answer);
    }

    /** Also false if the call failed or left a field out. */
    boolean isPlainFile() {
        return (fields.getInt(MASK) & WANTED) == WANTED && (fields.getChar(MODE) & TYPE_BITS) == PLAIN_FILE;
    }

    int permissions() {
        return fields.getChar(MODE) & 0777;
    }

    long size() {
        return fields.getLong(SIZE);
    }

    FileVersion version() {
        return new FileVersion(size(), nanos(MODIFIED), nanos(CHANGED));
    }

    private long nanos(int time) {
        return TimeUnit.SECONDS.toNanos(fields.getLong(time)) + fields.getInt(time + Long.BYTES);
    }
}
