package dev.tidemark.files;

import dev.tidemark.control.FileRecord;
import dev.tidemark.control.FileVersion;
import dev.tidemark.store.Entry;
import dev.tidemark.store.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** One file on its way, from deciding whether it needs a copy to staging that. It downloads the file at most once. */
final class Transfer {
    /** Long, because ext4 searches each block of a folder entry by entry, and short names crowd hundreds into one. */
    private static final String SUFFIX = ".being-copied-by-tidemark-and-not-yet-published.tmp";

    private static final int UPLOAD_TRIES = 3;

    private final Ends ends;
    private final Contents contents;
    private final Change change;
    private final String path;
    private final Path folder;
    private final int number;
    private @Nullable Path staged;
    private boolean inNewFolder;
    private @Nullable Path content;
    private Disk.@Nullable Input input;

    enum Verdict {
        /** Its content is what was last copied. */
        UNCHANGED,
        /** The destination has the same bytes. */
        EQUAL,
        MISSING,
        DIFFERENT,
        /** It is copied whatever the destination has. */
        CHANGED;

        boolean needsCopy() {
            return this != UNCHANGED && this != EQUAL;
        }
    }

    /** Its files in the folder are named by a number that no other transfer there has. */
    Transfer(Ends ends, Contents contents, Change change, Path folder, int number) {
        this.ends = ends;
        this.contents = contents;
        this.change = change;
        path = change.path();
        this.folder = folder;
        this.number = number;
    }

    int number() {
        return number;
    }

    Path staged() {
        if (staged == null) {
            staged = folder.resolve(number + SUFFIX);
        }
        return staged;
    }

    /** Has it staged under its own name, in the stand-in for a folder that the destination lacks. */
    void stageIn(Path standIn) {
        staged = standIn.resolve(change.file().name());
        inNewFolder = true;
    }

    /** Opens a local source, and has the disk fetch it while other files are copied. */
    void readAhead() {
        try {
            input().readAhead();
        } catch (IOException | InvalidPathException e) {
            // It is met again when the file's turn comes.
        }
    }

    /** Lets go of the source. */
    void release() {
        IOUtils.closeQuietly(input);
        input = null;
        content = null;
    }

    Verdict judge(boolean full) throws IOException {
        ends.requireWritable(path);
        try {
            return verdict(full);
        } catch (IOException e) {
            confirm();
            throw e;
        }
    }

    private Verdict verdict(boolean full) throws IOException {
        if (full || change.reason() == Reason.CHANGED) {
            return Verdict.CHANGED;
        }
        if (change.reason() == Reason.TOUCHED) {
            return contents.checksum(input()) == change.file().checksum() ? Verdict.UNCHANGED : Verdict.CHANGED;
        }
        return !inNewFolder && ends.copies().mayHave(path)
                ? compareCopy(copy -> contents.areEqual(content(), copy))
                : Verdict.MISSING;
    }

    /** For a file that has gone from the source: whether the destination has it as it was copied. */
    Verdict judgeCopy() throws IOException {
        return compareCopy(copy -> contents.checksum(copy) == change.file().checksum());
    }

    /** Stages the file if it needs a copy, and gives what the ledger is to say of it. */
    FileRecord prepare(Verdict verdict) throws IOException {
        try {
            return new FileRecord(change.file().name(), change.version(), stage(verdict));
        } finally {
            // Also after a failure, which is none if the file has moved on.
            confirm();
        }
    }

    private int stage(Verdict verdict) throws IOException {
        if (!verdict.needsCopy()) {
            return verdict == Verdict.EQUAL
                    ? contents.checksum(input())
                    : change.file().checksum();
        }
        int checksum = content().equals(staged())
                ? contents.checksum(input())
                : contents.copy(input(), staged(), ends.target() instanceof LocalTarget);
        Disk.local().setModified(staged(), change.version().modified());
        return checksum;
    }

    /** Fails with a {@link MovedOnException} unless the source is still the version listed. */
    void confirm() throws IOException {
        if (input == null || !input.isStill(change.version())) {
            ends.source().confirm(path, change.version());
        }
    }

    /**
     * Gives the staged file its name in a store, for a writer that holds no lock and may have been given up long ago. A
     * newer copy can only follow a change at the source, so what was there before the source was last seen is not one.
     */
    void uploadUnlessOvertaken() throws IOException {
        Location copy = ends.copies().root().child(path);
        for (int tries = 0; tries < UPLOAD_TRIES; tries++) {
            Optional<Entry> seen = copy.store().stat(copy.path());
            ends.source().requireStill(path, change.version());
            if (copy.store().moveInIfStill(staged(), copy.path(), seen)) {
                return;
            }
        }
        throw new IOException("another program keeps writing to " + copy + ", so stop that or change `to`");
    }

    void discard() {
        release();
        FileUtils.deleteQuietly(staged().toFile());
    }

    private interface Likeness {
        boolean holdsFor(Path copy) throws IOException;
    }

    private Verdict compareCopy(Likeness likeness) throws IOException {
        Optional<FileVersion> copy = ends.copies().stat(path);
        if (copy.isEmpty() || copy.get().size() != change.version().size()) {
            return copy.isEmpty() ? Verdict.MISSING : Verdict.DIFFERENT;
        }
        Path spare = folder.resolve("copy-" + number + SUFFIX);
        try {
            return likeness.holdsFor(ends.copies().fetch(path, copy.get(), spare)) ? Verdict.EQUAL : Verdict.DIFFERENT;
        } finally {
            Files.deleteIfExists(spare);
        }
    }

    private Disk.Input input() throws IOException {
        if (input == null) {
            input = Disk.local().open(content());
        }
        return input;
    }

    private Path content() throws IOException {
        if (content == null) {
            content = ends.source().fetch(path, change.version(), staged());
        }
        return content;
    }
}
