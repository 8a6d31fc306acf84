package dev.tidemark.load;

import dev.tidemark.config.JobConfig;
import dev.tidemark.control.JobLock;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;

/**
 * What killed runs have left in the home's scratch space, which has a folder for each job. A folder is listed before the
 * lock is asked about, as only then is it certain that nothing listed belongs to a later run.
 */
final class Leftovers {
    private Leftovers() {}

    static void clearOwn(Path folder, JobLock lock) {
        List<File> left = list(folder.toFile());
        if (!left.isEmpty()) {
            lock.confirm();
            left.forEach(FileUtils::deleteQuietly);
        }
    }

    /** A job that has been renamed or removed has no next run to do it. */
    static void clearOfFormerJobs(Path scratch, Workspace workspace) {
        Set<String> jobs =
                workspace.config().jobs().stream().map(JobConfig::name).collect(Collectors.toSet());
        for (File folder : list(scratch.toFile())) {
            List<File> left = jobs.contains(folder.getName()) ? List.of() : list(folder);
            if (!left.isEmpty() && !workspace.control().isLocked(folder.getName())) {
                left.forEach(FileUtils::deleteQuietly);
            }
        }
    }

    private static List<File> list(File folder) {
        File[] entries = folder.listFiles();
        return entries == null ? List.of() : List.of(entries);
    }
}
