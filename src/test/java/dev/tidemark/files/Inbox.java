package dev.tidemark.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.config.ConfigFile;
import dev.tidemark.control.Control;
import dev.tidemark.load.Progress;
import dev.tidemark.load.Run;
import dev.tidemark.load.RunOptions;
import dev.tidemark.load.Workspace;
import dev.tidemark.testing.Project;
import dev.tidemark.testing.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A project with one files job, {@code inbox}, from {@code source} to {@code target}. */
final class Inbox {
    private final Project project;

    Inbox(Path folder) {
        project = new Project(folder);
        configure("");
    }

    Project project() {
        return project;
    }

    /** For a test that takes a run through its steps itself. Its control database is in memory. */
    Workspace workspace() {
        return Workspace.of(
                ConfigFile.read(project.config(), Map.of()), Control.inMemory(project.path("home")), Clock.systemUTC());
    }

    static Run begin(Workspace workspace) {
        return Run.begin(workspace, workspace.config().job("inbox"), RunOptions.DEFAULTS, Progress.UNWATCHED);
    }

    /** Adds settings such as {@code deletes: remove}, separated by commas. */
    void configure(String settings) {
        configure("source", "target", settings);
    }

    void configure(String from, String to, String settings) {
        project.configure("jobs: {inbox: {kind: files, from: %s, to: %s, %s}}"
                .formatted(from, to, settings.contains("settle") ? settings : "settle: 0s, " + settings));
    }

    /** Writes files into the source, each holding its own name. */
    void drop(String... names) {
        Stream.of(names).forEach(name -> project.write("source/" + name, name));
    }

    void dropDated(String name, String time) throws IOException {
        Files.setLastModifiedTime(project.write("source/" + name, name), FileTime.from(Instant.parse(time)));
    }

    /** Runs the job, which must succeed, and says how many files it copied. */
    int run(String... options) {
        return copied(project.run(Stream.concat(Stream.of("run", "inbox", "--json"), Stream.of(options))
                .toArray(String[]::new)));
    }

    static int copied(Result run) {
        return run.fields("activity", "row_count").stream()
                .filter(row -> row.matches("copy \\d+"))
                .mapToInt(row -> Integer.parseInt(row.substring("copy ".length())))
                .sum();
    }

    List<String> plan(String... options) {
        return project.run(Stream.concat(Stream.of("plan", "inbox", "--json"), Stream.of(options))
                        .toArray(String[]::new))
                .fields("action", "unit");
    }

    List<String> status() {
        return project.run("status", "--json").fields("status", "units");
    }

    Map<String, String> target() {
        return files("target");
    }

    /** The content of every file under a folder, hidden ones included, by relative path. */
    Map<String, String> files(String folder) {
        Path root = project.path(folder);
        Map<String, String> files = new TreeMap<>();
        try (Stream<Path> all = Files.exists(root) ? Files.walk(root) : Stream.empty()) {
            for (Path file : all.filter(path -> !Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))
                    .toList()) {
                files.put(
                        root.relativize(file).toString(),
                        Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) ? Files.readString(file) : "(special)");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }

    void shell(String script) throws Exception {
        assertThat(new ProcessBuilder("sh", "-ec", script)
                        .directory(project.path("").toFile())
                        .start()
                        .waitFor())
                .isZero();
    }
}
