package dev.tidemark.bench;

import dev.tidemark.store.Scratch;
import dev.tidemark.testing.Launched;
import dev.tidemark.testing.Project;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The first copy of many small files and of a large one, and a run with nothing to do. It needs rsync and rclone. */
public final class Folders {
    private static final int FOLDERS = 200;

    private Folders() {}

    public static void main(String[] arguments) throws IOException {
        try (Scratch scratch = Scratch.temporary()) {
            small("Small files", scratch);
            large("One large file", scratch);
            idle("Nothing to do", scratch);
        }
    }

    private static void small(String title, Scratch scratch) throws IOException {
        if (!Race.isChosen(title)) {
            return;
        }
        Project project = fill(scratch, (int) (100_000 * Race.scale()), 6 << 10);
        Runnable withFolders = () -> {
            afresh(project).run();
            IntStream.range(0, FOLDERS)
                    .forEach(number -> project.path("out/d" + number).toFile().mkdirs());
        };
        race(title, project, afresh(project))
                .add("into folders that exist", withFolders, project.command("run"))
                .add(
                        "rclone",
                        afresh(project),
                        List.of("rclone", "copy", "--config", "/dev/null", source(project), out(project)))
                .run();
    }

    private static void large(String title, Scratch scratch) throws IOException {
        if (!Race.isChosen(title)) {
            return;
        }
        Project project = fill(scratch, 1, (int) Math.min(1.5e9 * Race.scale(), 2e9));
        String copy = "cp -r \"$0\" \"$1\" && sync -f \"$1\"";
        race(title, project, afresh(project))
                .add("cp, then sync", afresh(project), List.of("sh", "-c", copy, source(project), out(project)))
                .run();
    }

    private static void idle(String title, Scratch scratch) throws IOException {
        if (!Race.isChosen(title)) {
            return;
        }
        Project project = fill(scratch, (int) (500_000 * Race.scale()), 48);
        project.run("run");
        try (Launched serve = project.launch("serve", "--port", "0")) {
            URI run = serve.awaitAddress().resolve("/api/jobs/copy/run?wait");
            race(title, project, () -> {})
                    .add("inside serve", () -> {}, Race.post(run))
                    .add("rsync", () -> {}, List.of("rsync", "-a", source(project), out(project)))
                    .run();
        }
    }

    private static Race race(String title, Project project, Runnable reset) {
        return new Race(title, project.path("")).add("tidemark", reset, project.command("run"));
    }

    private static Project fill(Scratch scratch, int files, int bytes) throws IOException {
        Project project = new Project(scratch.folder().path())
                .configure("jobs: {copy: {kind: files, from: source, to: out, settle: 0s}}");
        var random = new Random(1);
        byte[] content = new byte[bytes];
        for (int number = 0; number < files; number++) {
            random.nextBytes(content);
            FileUtils.writeByteArrayToFile(
                    project.path("source/d%d/f%d.bin".formatted(number % FOLDERS, number))
                            .toFile(),
                    content);
        }
        return project;
    }

    /** Empties the destination and reads the source, so that no contender finds less of it in memory than another. */
    private static Runnable afresh(Project project) {
        return () -> {
            Stream.of("out", "home")
                    .forEach(name -> FileUtils.deleteQuietly(project.path(name).toFile()));
            String read = "sync && find \"$0\" -type f -exec cat {} + >/dev/null";
            new Launched(List.of("sh", "-c", read, source(project)), Map.of(), project.path(""))
                    .finish()
                    .expect(0);
        };
    }

    private static String source(Project project) {
        return project.path("source") + "/";
    }

    private static String out(Project project) {
        return project.path("out").toString();
    }
}
