package dev.tidemark.files;

import dev.tidemark.model.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * Makes files and folders durable. For many, one {@code syncfs} is far cheaper than an {@code fsync} of each. It is opened
 * before they are written, or it would not hear of a failed write that someone else has been told of.
 */
final class Flusher implements Closeable {
    /** {@code syncfs} also waits for what other programs have written, which a few files should not have to. */
    static final int FEW = 32;
    /** Elsewhere, as on FUSE, {@code syncfs} may return without having done anything. */
    private static final Set<String> OWN_DISKS = Set.of("ext3", "ext4", "xfs", "btrfs", "f2fs", "overlay", "tmpfs");

    private final Path root;
    private final Disk.Volume volume;

    Flusher(Path root) {
        this(root, Disk.local().volumeOf(root));
    }

    Flusher(Path root, Disk.Volume volume) {
        this.root = root;
        this.volume = volume;
    }

    void flush(List<Path> paths) throws IOException {
        // If that fails, flushing each file finds out whether the failure is one of theirs.
        if (paths.size() > FEW && isOwnDisk(root) && flushVolume()) {
            return;
        }
        for (Path path : paths) {
            try (FileChannel channel = FileChannel.open(path)) {
                channel.force(true);
            } catch (NoSuchFileException takenAway) {
                // A consumer was quick.
            } catch (IOException e) {
                // Some file systems cannot flush a folder, and a read-only one above the destination need not.
                if (!Files.isDirectory(path) || (path.startsWith(root) && isOwnDisk(path))) {
                    throw e;
                }
            }
        }
    }

    /** On a busy disk it can take minutes, and no interrupt ends it, so a run that is stopped leaves it behind. */
    private boolean flushVolume() {
        return Threads.result(Threads.inBackground("flush", volume::flush));
    }

    @Override
    public void close() throws IOException {
        volume.close();
    }

    /** Whether it is on a disk of this machine, and not behind a server. */
    static boolean isOwnDisk(Path path) throws IOException {
        return OWN_DISKS.contains(Files.getFileStore(path).type());
    }
}
