package dev.tidemark.files;

import dev.tidemark.control.FileVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** The folder that a job fills, for writing. Paths are as in a {@link Tree}. Safe for several threads. */
interface Target {
    /** The local folder from which files are published most cheaply, given the run's scratch folder. */
    Path stagingArea(Path scratch);

    /** Does the work and makes what it has staged durable, where {@link #publish} does not. */
    default void stageDurably(Runnable work, Supplier<List<Path>> staged) throws IOException {
        work.run();
    }

    /** Gives a staged file its name, whole or not at all, in place of any other. */
    void publish(Path staged, String path) throws IOException;

    /** Takes a file that is there already for one of the job's own. */
    default void adopt(String path, FileVersion source) throws IOException {}

    void delete(String path) throws IOException;

    /** Makes durable what was published in, or deleted from, these folders. */
    default void flushFolders(Set<String> folders) throws IOException {}
}
