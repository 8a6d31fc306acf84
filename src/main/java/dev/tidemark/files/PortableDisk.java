package dev.tidemark.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The disk as the JDK offers it. */
final class PortableDisk implements Disk {
    @Override
    public Input open(Path file) throws IOException {
        PosixFileAttributes attributes = requirePlain(file);
        return new Reading(
                FileChannel.open(file, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS),
                attributes.size(),
                attributes.permissions().stream().mapToInt(PortableDisk::bit).sum());
    }

    @Override
    public Output create(Path file, int permissions) throws IOException {
        return new Writing(FileChannel.open(
                file,
                Set.of(StandardOpenOption.WRITE, StandardOpenOption.CREATE_NEW),
                PosixFilePermissions.asFileAttribute(Stream.of(PosixFilePermission.values())
                        .filter(permission -> (permissions & bit(permission)) != 0)
                        .collect(Collectors.toSet()))));
    }

    @Override
    public void setModified(Path file, long nanos) throws IOException {
        Files.setLastModifiedTime(file, FileTime.from(nanos, TimeUnit.NANOSECONDS));
    }

    @Override
    public Volume volumeOf(Path folder) {
        return Volume.NONE;
    }

    /** Opening a pipe that has taken a file's name would wait for ever. */
    static PosixFileAttributes requirePlain(Path file) throws IOException {
        PosixFileAttributes attributes =
                Files.readAttributes(file, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        if (!attributes.isRegularFile()) {
            throw new IOException(file + " is no longer a plain file");
        }
        return attributes;
    }

    private static int bit(PosixFilePermission permission) {
        return switch (permission) {
            case OWNER_READ -> 0400;
            case OWNER_WRITE -> 0200;
            case OWNER_EXECUTE -> 0100;
            case GROUP_READ -> 040;
            case GROUP_WRITE -> 020;
            case GROUP_EXECUTE -> 010;
            case OTHERS_READ -> 4;
            case OTHERS_WRITE -> 2;
            case OTHERS_EXECUTE -> 1;
        };
    }

    private record Reading(FileChannel channel, long size, int permissions) implements Input {
        @Override
        public boolean read(ByteBuffer into, long offset) throws IOException {
            return channel.read(into, offset) >= 0;
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }

    private record Writing(FileChannel channel) implements Output {
        @Override
        public void write(ByteBuffer bytes) throws IOException {
            channel.write(bytes);
        }

        @Override
        public void force() throws IOException {
            channel.force(false);
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}
