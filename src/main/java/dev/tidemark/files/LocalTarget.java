package dev.tidemark.files;

import static java.util.Objects.requireNonNull;

import dev.tidemark.control.FileVersion;
import java.io.IOException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A folder on this machine. Files are staged inside it, so that publishing one is a rename. */
final class LocalTarget implements Target {
    private final LocalTree tree;
    private final Path root;
    private final Path staging;
    private final Set<Path> ready = ConcurrentHashMap.newKeySet();

    LocalTarget(LocalTree tree, String stagingName) {
        this.tree = tree;
        root = tree.folder();
        staging = root.resolve(stagingName);
    }

    Path pathOf(String path) {
        return root.resolve(path);
    }

    /** Makes the folder, if need be, to find out. */
    boolean isOnOwnDisk() throws IOException {
        return Flusher.isOwnDisk(Files.createDirectories(root));
    }

    @Override
    public Path stagingArea(Path scratch) {
        return staging;
    }

    @Override
    public void stageDurably(Runnable work, Supplier<List<Path>> staged) throws IOException {
        try (var flusher = new Flusher(root)) {
            work.run();
            flusher.flush(staged.get());
        }
    }

    @Override
    public void publish(Path staged, String path) throws IOException {
        Path file = root.resolve(path);
        try {
            prepare(folderOf(file));
            rename(staged, file);
        } catch (AtomicMoveNotSupportedException otherDisk) {
            new StoreTarget(tree.root()).publish(staged, path);
        } catch (NoSuchFileException folderTakenAway) {
            ready.clear();
            prepare(folderOf(file));
            rename(staged, file);
        } catch (FileSystemException e) {
            if (!Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) {
                throw e;
            }
            // Only an empty folder can be deleted.
            if (!file.toFile().delete()) {
                throw new IOException(file + " is a folder where a file is needed, so move it away");
            }
            ready.remove(file);
            rename(staged, file);
        }
    }

    /** Gives a folder its name. Nothing has that name yet. */
    void publishFolder(Path staged, String folder) throws IOException {
        Path place = root.resolve(folder);
        prepare(folderOf(place));
        rename(staged, place);
    }

    @Override
    public void adopt(String path, FileVersion source) throws IOException {
        Path file = root.resolve(path);
        prepare(folderOf(file));
        if (!Files.getLastModifiedTime(file).toInstant().equals(source.modifiedAt())
                && Files.getOwner(file).equals(Files.getOwner(staging))) {
            Files.setLastModifiedTime(file, FileTime.from(source.modifiedAt()));
        }
    }

    @Override
    public void delete(String path) throws IOException {
        Path file = root.resolve(path);
        prepare(folderOf(file));
        Files.deleteIfExists(file);
        // Only an empty folder can be deleted.
        for (Path folder = folderOf(file);
                !folder.equals(root) && folder.toFile().delete();
                folder = folderOf(folder)) {
            ready.remove(folder);
        }
    }

    /** The folders above may be new too. */
    @Override
    public void flushFolders(Set<String> folders) throws IOException {
        try (var flusher = new Flusher(root)) {
            flusher.flush(folders.stream()
                    .flatMap(folder -> Stream.iterate(root.resolve(folder), Objects::nonNull, Path::getParent))
                    .distinct()
                    .filter(Files::isReadable)
                    .toList());
        }
    }

    private static void rename(Path staged, Path file) throws IOException {
        Files.move(staged, file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Makes a folder, and sees to it that no link leads from there out of the destination. */
    private void prepare(Path folder) throws IOException {
        if (folder.equals(root) || ready.contains(folder)) {
            return;
        }
        prepare(folderOf(folder));
        try {
            Files.createDirectory(folder);
        } catch (FileAlreadyExistsException e) {
            if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
                throw new IOException(folder + " is a file or a link where a folder is needed, so move it away");
            }
        }
        ready.add(folder);
    }

    private static Path folderOf(Path path) {
        return requireNonNull(path.getParent());
    }
}
