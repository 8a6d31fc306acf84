package dev.tidemark.files;

import dev.tidemark.load.Run;
import java.io.IOException;
import java.util.Optional;

/**
 * What a run's batches share, to get the most from this machine's own disks.
 *
 * @param copying Left alone, batches fall into step, and the cores idle while all of them wait for the disk.
 * @param naming Linux moves one file at a time between folders, and the threads that wait their turn there spin.
 */
record Lane(Turns copying, Turns naming, Optional<NewFolders> newFolders) {
    /** For a few files, and for batches that mostly wait for a server. */
    static final Lane OPEN = new Lane(Turns.UNLIMITED, Turns.UNLIMITED, Optional.empty());

    static Lane of(Ends ends, Run run, long files) {
        try {
            return files > Flusher.FEW && ends.target() instanceof LocalTarget target && target.isOnOwnDisk()
                    ? onto(target, ends, run)
                    : OPEN;
        } catch (IOException e) {
            // The first batch meets the same fault, and reports it.
            return OPEN;
        }
    }

    private static Lane onto(LocalTarget target, Ends ends, Run run) throws IOException {
        if (!(ends.source() instanceof LocalTree source && Flusher.isOwnDisk(source.folder()))) {
            return new Lane(Turns.UNLIMITED, new Turns(1), Optional.empty());
        }
        // A run that has lost its lock is stopped by the deletion of its staging area, which its home is no part of.
        boolean mayStageInHome = !run.lock().canBeLost() && !ends.hasHomeInDestination();
        return new Lane(
                new Turns(Runtime.getRuntime().availableProcessors()),
                new Turns(1),
                mayStageInHome ? NewFolders.in(run.scratch(), target) : Optional.empty());
    }
}
