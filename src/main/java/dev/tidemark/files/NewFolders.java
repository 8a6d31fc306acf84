package dev.tidemark.files;

import dev.tidemark.store.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Folders that the destination lacks. Each is filled in the home, and published with one rename in place of one for every
 * file. Its files have their real names from the start, so this cannot be done in the staging area, where a search for
 * {@code *.csv} would find them. Safe for several threads.
 */
final class NewFolders {
    /** Fewer files are published as quickly one by one. */
    private static final int WORTHWHILE = 16;

    private final Path yard;
    private final LocalTarget target;

    /** Whether each folder at the top of the destination was missing when this run first came to it. */
    private final Map<String, Boolean> newBranches = new HashMap<>();

    private long made;

    private NewFolders(Path yard, LocalTarget target) {
        this.yard = yard;
        this.target = target;
    }

    /** Nothing unless a rename reaches from the destination to the scratch folder. */
    static Optional<NewFolders> in(Scratch scratch, LocalTarget target) throws IOException {
        // Made in the destination, it hands that folder's group, access lists and label on to what is made in it.
        Path yard = Files.createDirectories(target.stagingArea(scratch.path()).resolve("yard"));
        Path hidden = scratch.folder().path().resolve("yard");
        try {
            return Optional.of(new NewFolders(Files.move(yard, hidden, StandardCopyOption.ATOMIC_MOVE), target));
        } catch (IOException anotherVolume) {
            return Optional.empty();
        }
    }

    /** An empty folder to fill with so many files, if it can then be published whole as this one. */
    synchronized Optional<Path> standInFor(String folder, long files) throws IOException {
        return isInNewBranch(folder) && files >= WORTHWHILE && isMissing(folder)
                ? Optional.of(Files.createDirectory(yard.resolve(Long.toString(made++))))
                : Optional.empty();
    }

    /**
     * False if its files have to go one by one, which also tells what stands in their way.
     *
     * @param files how many were staged in it, as someone may have tidied the home since
     */
    boolean publish(Path standIn, long files, String folder) {
        String[] names = standIn.toFile().list();
        if (names == null || names.length != files || !isMissing(folder)) {
            return false;
        }
        try {
            target.publishFolder(standIn, folder);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** Without a journal, a power cut could leave a published folder in the yard too, which the next run deletes. */
    void flush() throws IOException {
        try (var flusher = new Flusher(yard)) {
            flusher.flush(List.of(yard));
        }
    }

    /** Below a folder that was there before, a new one has to inherit from that, and a stand-in does from the top. */
    private boolean isInNewBranch(String folder) {
        return newBranches.computeIfAbsent(folder.substring(0, folder.indexOf('/') + 1), this::isMissing);
    }

    private boolean isMissing(String folder) {
        return Files.notExists(target.pathOf(folder), LinkOption.NOFOLLOW_LINKS);
    }
}
