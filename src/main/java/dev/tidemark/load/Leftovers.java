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
            String job = folder.getName();
            List<File> left = jobs.contains(job)
                    ? List.of()
                    : list(folder).stream()
                            .filter(entry -> isOfARun(entry, job, workspace))
                            .toList();
            if (!left.isEmpty() && !workspace.control().isLocked(job)) {
                left.forEach(FileUtils::deleteQuietly);
            }
        }
    }

    /** A home may be a folder that has a {@code scratch} of the user's own, or a link to a disk that others use. */
    private static boolean isOfARun(File entry, String job, Workspace workspace) {
        return entry.getName().matches("[0-9]{1,18}")
                && workspace
                        .control()
                        .runs()
                        .jobOf(Long.parseLong(entry.getName()))
                        .filter(job::equals)
                        .isPresent();
    }

    private static List<File> list(File folder) {
        File[] entries = folder.listFiles();
        return entries == null ? List.of() : List.of(entries);
    }
}
