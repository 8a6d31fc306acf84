package dev.tidemark.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.store.Litter;
import dev.tidemark.testing.Launched;
import dev.tidemark.testing.Project;
import dev.tidemark.testing.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files jobs in processes of their own. */
class FilesIT {
    private Inbox inbox;
    private Project project;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        inbox = new Inbox(folder);
        project = inbox.project();
    }

    @ParameterizedTest
    @ValueSource(strings = {"C.UTF-8", "C"})
    void copiesOddNamesExactlyAndOnceInAnyLocale(String locale) {
        inbox.drop(
                "Z\u00fcrich.csv",
                "Zu\u0308rich.csv",
                "a b",
                "a%20b",
                "a#b",
                "a+b",
                "${x}",
                "{{y}}/\u65e5\u672c",
                "line\nbreak",
                "-rf",
                "x".repeat(255));
        Supplier<Integer> run = () ->
                Inbox.copied(new Launched(runByLauncher(), Map.of("LANG", locale, "LC_ALL", locale), project.path(""))
                        .finish()
                        .expect(0));

        assertThat(List.of(run.get(), run.get())).containsExactly(11, 0);
        assertThat(inbox.target()).isEqualTo(inbox.files("source"));
    }

    /** New folders are staged in the home, and files for a folder that is there in the destination. */
    @ParameterizedTest
    @CsvSource({"home/scratch, target/new", "target, target/tree"})
    void afterKillsNoFileIsPartialMissingOrLeftOver(String stagedIn, String existing) throws IOException {
        Files.createDirectories(project.path(existing));
        IntStream.range(0, 12_000)
                .forEach(number -> project.write(
                        "source/tree/d%d/f%d".formatted(number % 20, number), ("line " + number).repeat(200)));
        Map<String, String> source = inbox.files("source");

        killWhen(() -> hasStagedFiles(stagedIn));
        assertThat(hasStagedFiles(stagedIn)).as("staged files left by the kill").isTrue();
        killWhen(() -> hasFiles("target/tree"));
        inbox.target()
                .forEach((path, content) -> assertThat(Litter.isUnfinished(path) || content.equals(source.get(path)))
                        .as(path)
                        .isTrue());

        project.configure("jobs: {renamed: {kind: files, from: source, to: target}}");
        project.launch("run").finish().expect(0);
        assertThat(inbox.target().equals(source))
                .as("the target equals the source")
                .isTrue();
        assertThat(project.path("target").toFile().list()).isSubsetOf("tree", "new");
        assertThat(project.path("target/tree").toFile().list()).hasSize(20);
        assertThat(hasFiles("home/scratch")).isFalse();
        assertThat(inbox.status()).containsExactly("loaded 12000");
    }

    @Test
    void neverPublishesAFileThatIsStillBeingWritten() throws Exception {
        inbox.configure("settle: 2s");
        Path growing = project.write("source/growing", "start\n");
        try (Launched run = project.launch("run")) {
            while (!run.process().waitFor(50, TimeUnit.MILLISECONDS)) {
                Files.writeString(growing, "more\n", StandardOpenOption.APPEND);
            }
            run.finish().expect(0);
        }
        assertThat(inbox.target()).isEmpty();

        assertThat(inbox.run()).isOne();
        assertThat(inbox.target()).isEqualTo(inbox.files("source"));
    }

    @Test
    void whatCannotBeReadFailsAloneAndIsNotTakenForGone() throws IOException {
        inbox.configure("deletes: remove");
        inbox.drop("locked/old", "kept");
        inbox.run();
        inbox.drop("secret", "fine");
        for (String name : List.of("locked", "secret")) {
            Files.setPosixFilePermissions(project.path("source/" + name), Set.of());
        }
        // Root reads everything until it gives up these two capabilities.
        List<String> command = new ArrayList<>(
                Files.isReadable(project.path("source/secret"))
                        ? List.of("setpriv", "--bounding-set", "-dac_override,-dac_read_search")
                        : List.of());
        command.addAll(project.command("run"));

        Result result =
                new Launched(command, Map.of(), project.path("")).finish().expect(1);
        Files.setPosixFilePermissions(project.path("source/locked"), PosixFilePermissions.fromString("rwx------"));
        assertThat(result.out())
                .contains(
                        "Cannot list " + project.path("source/locked"),
                        "Cannot copy " + project.path("source/secret"),
                        "permission denied");
        assertThat(inbox.target()).containsOnlyKeys("locked/old", "kept", "fine");
    }

    /** The jars alone take about 200. */
    @Test
    void aLowLimitOfOpenFilesFailsNoFile() {
        IntStream.range(0, 200).forEach(number -> inbox.drop("a/" + number));
        List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -n 256 && exec \"$@\"", "sh"));
        command.addAll(runByLauncher());

        new Launched(command, Map.of(), project.path("")).finish().expect(0);

        assertThat(inbox.target()).isEqualTo(inbox.files("source"));
    }

    @Test
    void theCallsToTheCLibraryNeedNoFolderToUnpackInto() {
        inbox.drop("a");
        Path cache = project.path("cache");

        new Launched(runByLauncher(), Map.of("XDG_CACHE_HOME", cache.toString()), project.path(""))
                .finish()
                .expect(0);

        assertThat(inbox.target()).containsOnlyKeys("a");
        assertThat(cache).doesNotExist();
    }

    private List<String> runByLauncher() {
        return List.of(
                Path.of("bin/tidemark").toAbsolutePath().toString(),
                "run",
                "--json",
                "--config",
                project.config().toString());
    }

    private void killWhen(Callable<Boolean> moment) {
        try (Launched run = project.launch("run")) {
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(5))
                    .ignoreExceptions()
                    .until(moment);
            assertThat(run.process().isAlive()).as(run.output()).isTrue();
        }
    }

    private boolean hasStagedFiles(String folder) {
        return hasFiles(folder, file -> !file.startsWith(project.path("target/tree")));
    }

    private boolean hasFiles(String folder) {
        return hasFiles(folder, file -> true);
    }

    private boolean hasFiles(String folder, Predicate<Path> counts) {
        try (Stream<Path> files = Files.walk(project.path(folder))) {
            return files.filter(counts).anyMatch(Files::isRegularFile);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
