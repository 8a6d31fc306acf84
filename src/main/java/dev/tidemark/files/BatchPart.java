package dev.tidemark.files;

import dev.tidemark.load.Part;
import dev.tidemark.load.Site;
import dev.tidemark.model.CancelledException;
import dev.tidemark.model.Staged;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/**
 * One batch, copied on another machine. For a shared folder it is only staged there, and the driver gives the files
 * their names. Any other store has no such step, so the files are uploaded under their names, each whole.
 *
 * @param folder the batch's own in the staging area of a shared folder
 */
record BatchPart(Ends.Terms terms, List<Change> changes, Path folder, boolean full) implements Part<BatchPart.Copied> {

    /** The folder of this attempt, which no other shares, and how far each file has come. */
    record Copied(Path folder, List<Copier.Standing> files) implements Serializable {}

    @Override
    public Yield<Copied> stage(Site site) {
        var ends = new Ends(site.stores(), terms);
        boolean shared = ends.target() instanceof LocalTarget;
        if (shared) {
            Site.requireShared(folder);
        }
        Path attempt = (shared ? folder : site.scratch().path())
                .resolve(UUID.randomUUID().toString());
        var copier = new Copier(ends, Lane.OPEN, changes, attempt, stopsWith(Thread.currentThread()));
        copier.stage(full);
        if (!shared) {
            copier.upload();
        }
        return new Yield<>(Staged.NOTHING, new Copied(attempt, copier.standings()));
    }

    private static Runnable stopsWith(Thread task) {
        return () -> {
            if (task.isInterrupted()) {
                throw CancelledException.interrupted();
            }
        };
    }
}
