package dev.tidemark.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.commons.io.FileUtils;

/**
 * Lends each batch an empty folder of the staging area. They are used again, as growing a folder to thousands of entries
 * and freeing it takes the disk some time. The run's sweep deletes them. Safe for several threads.
 */
final class BatchFolders {
    private final Path area;
    private final Deque<Path> spare = new ArrayDeque<>();
    private int named;

    BatchFolders(Path area) {
        this.area = area;
    }

    /** It may not exist yet. */
    synchronized Path lend() {
        return spare.isEmpty() ? area.resolve(Integer.toString(++named)) : spare.pop();
    }

    void takeBack(Path folder) {
        try {
            if (Files.isDirectory(folder)) {
                FileUtils.cleanDirectory(folder.toFile());
            }
        } catch (IOException | IllegalArgumentException notEmptied) {
            return;
        }
        synchronized (this) {
            spare.push(folder);
        }
    }
}
