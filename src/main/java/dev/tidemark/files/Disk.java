package dev.tidemark.files;

import dev.tidemark.control.FileVersion;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** The calls that a copy makes for each local file. Buffers are direct. Safe for several threads. */
interface Disk {
    /** A plain file, open for reading. */
    interface Input extends Closeable {
        /** As it was when it was opened. */
        long size();

        /** The nine bits of {@code chmod}. */
        int permissions();

        /** Has the system fetch the first bytes, if it can do so without waiting for them. */
        default void readAhead() {}

        /** True only if it is this version now, and that can be told more cheaply than by its path. */
        default boolean isStill(FileVersion version) {
            return false;
        }

        /** Moves the buffer's position past what it has read. False at the end of the file. */
        boolean read(ByteBuffer into, long offset) throws IOException;
    }

    /** A new file, open for writing. */
    interface Output extends Closeable {
        /** Appends some of the buffer, and moves its position past that. */
        void write(ByteBuffer bytes) throws IOException;

        /** Makes durable what has been written. Another thread may write meanwhile. */
        void force() throws IOException;
    }

    /** A whole file system. */
    interface Volume extends Closeable {
        /** A volume that cannot be flushed as one. */
        Volume NONE = () -> false;

        /** False unless all is durable, and no write to it has failed since it was opened. */
        boolean flush();

        @Override
        default void close() throws IOException {}
    }

    static Disk local() {
        return LinuxDisk.IF_AVAILABLE;
    }

    /** Refuses a link, and anything else that is not a plain file. */
    Input open(Path file) throws IOException;

    /** Refuses a name that is taken. The umask applies to the permissions. */
    Output create(Path file, int permissions) throws IOException;

    /** The time counts from 1970. */
    void setModified(Path file, long nanos) throws IOException;

    Volume volumeOf(Path folder);

    /** How many files the process can keep open for the sake of {@link Input#readAhead}. */
    default int roomToReadAhead() {
        return 0;
    }
}
