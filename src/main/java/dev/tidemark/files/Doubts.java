package dev.tidemark.files;

import dev.tidemark.control.FileRecord;
import dev.tidemark.control.JobLock;
import dev.tidemark.model.CancelledException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;

/**
 * A batch's changes to the destination, until the ledger has them. A store cannot refuse a run that froze in the middle
 * of one and lost its lock, so that run tells the next which files it may have spoilt. Safe for several threads.
 */
final class Doubts {
    private final FilesRun files;
    private final JobLock lock;

    /** By folder and name. */
    private final Map<String, Map<String, FileRecord>> unrecorded = new ConcurrentHashMap<>();

    interface Write {
        void run() throws IOException;
    }

    Doubts(FilesRun files) {
        this.files = files;
        lock = files.run().lock();
    }

    void put(String folder, FileRecord file, Write write) throws IOException {
        attempt(folder, file, write);
        // A write that a later run may have met half way stays in doubt.
        lock.check();
        note(folder, file);
    }

    /** Another machine is about to write these, and does not know whether the lock is still held. */
    void delegate(List<Change> changes) {
        lock.confirm();
        changes.forEach(change -> note(change.folder(), change.file().outdated()));
    }

    void remove(Change gone, Write write) throws IOException {
        attempt(gone.folder(), gone.file(), write);
    }

    /** The ledger has taken the batch, so the lock was held throughout. */
    void dismiss() {
        unrecorded.clear();
    }

    void raiseIfLockLost() {
        if (unrecorded.isEmpty()) {
            return;
        }
        try {
            lock.confirm();
        } catch (CancelledException lost) {
            raise();
        }
    }

    private void raise() {
        try {
            files.ends().target().flushFolders(unrecorded.keySet());
            unrecorded.forEach(
                    (folder, records) -> files.ledger().doubts().raise(folder, List.copyOf(records.values())));
        } catch (IOException | RuntimeException e) {
            LoggerFactory.getLogger("tidemark")
                    .warn(
                            "{} lost its lease while it wrote files, and cannot record which: {}. Run `tidemark verify --repair`.",
                            files.run().job().name(),
                            files.run().workspace().describe(e));
        }
    }

    /** A write that fails may still have taken effect. */
    private void attempt(String folder, FileRecord file, Write write) throws IOException {
        lock.check();
        note(folder, file.outdated());
        write.run();
    }

    private void note(String folder, FileRecord file) {
        if (lock.canBeLost()) {
            unrecorded
                    .computeIfAbsent(folder, name -> new ConcurrentHashMap<>())
                    .put(file.name(), file);
        }
    }
}
