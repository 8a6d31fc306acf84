package dev.tidemark.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.load.Run;
import dev.tidemark.load.Workspace;
import dev.tidemark.model.CancelledException;
import dev.tidemark.store.Litter;
import dev.tidemark.store.Scratch;
import dev.tidemark.testing.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Enough files for a run to read ahead, and to publish new folders whole. */
class ManyFilesTest {
    private static final int FILES = 100;

    private Inbox inbox;
    private Project project;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        inbox = new Inbox(folder);
        project = inbox.project();
    }

    @Test
    void aNewFolderIsFilledOutOfSightAndAppearsWhole() {
        fill("a/", "a/b/", "c/d/e/", "");
        inbox.drop("a/few/one");

        String note = copy(batch -> {
            batch.stage();
            assertThat(inbox.target().keySet()).hasSize(FILES + 1).allMatch(Litter::isUnfinished);
            List<Object> standIns =
                    standIns().stream().map(ManyFilesTest::identity).toList();
            batch.publish();
            assertThat(Stream.of("a", "a/b", "c/d/e").map(name -> identity(project.path("target/" + name))))
                    .containsExactlyInAnyOrderElementsOf(standIns);
        });

        assertThat(note).isEqualTo("401 copied");
        assertThat(inbox.target()).isEqualTo(inbox.files("source"));
        assertThat(project.path("home/scratch")).isEmptyDirectory();
    }

    @Test
    void itInheritsFromTheDestinationAndNotFromTheHome() throws Exception {
        fill("a/", "old/new/");
        inbox.shell("mkdir -p target/old && chmod g+s target");

        inbox.run();

        inbox.shell("test -g target/a && test ! -g target/old/new");
        assertThat(inbox.target()).isEqualTo(inbox.files("source"));
    }

    @Test
    void theOthersArriveWhenOneOfItsFilesDropsOut() {
        fill("a/");

        String note = copy(batch -> {
            project.delete("source/a/7");
            project.write("source/a/8", "half writ");
            batch.stage();
            batch.publish();
        });

        assertThat(note).isEqualTo("98 copied, 1 vanished, 1 still changing");
        assertThat(inbox.target()).hasSize(FILES - 2).doesNotContainKeys("a/7", "a/8");
    }

    @Test
    void aFileThatIsDeletedFromTheHomeIsNotTakenForCopied() {
        fill("a/");

        String note = copy(batch -> {
            batch.stage();
            Files.delete(standIns().get(0).resolve("7"));
            batch.publish();
        });

        assertThat(note).isEqualTo("99 copied, 1 failed");
        assertThat(inbox.run()).isOne();
        assertThat(inbox.target()).isEqualTo(inbox.files("source"));
    }

    @Test
    void whatHasTakenItsNameMeanwhileStays() {
        fill("empty/", "used/", "link/");
        Path elsewhere = project.write("elsewhere/file", "").getParent();

        String note = copy(batch -> {
            batch.stage();
            Object theirs = identity(Files.createDirectory(project.path("target/empty")));
            project.write("target/used/theirs", "");
            Files.createSymbolicLink(project.path("target/link"), elsewhere);
            batch.publish();
            assertThat(identity(project.path("target/empty"))).isEqualTo(theirs);
        });

        assertThat(note).isEqualTo("200 copied, 100 failed");
        assertThat(inbox.target()).containsKeys("empty/7", "used/7", "used/theirs");
        assertThat(inbox.files("elsewhere")).containsOnlyKeys("file");
    }

    @Test
    void aHomeInTheDestinationHoldsNoFileUnderItsName() {
        stagesInTheDestinationWithTheHomeAt("target/home");
    }

    @Test
    void aHomeOnAnotherVolumeIsNotUsed() {
        try (Scratch memory = Scratch.in(Path.of("/dev/shm"))) {
            stagesInTheDestinationWithTheHomeAt(memory.path().toString());
        }
    }

    @Test
    void aBatchThatIsStoppedLeavesNoFileOpen() throws IOException {
        fill("a/");
        AtomicInteger mostOpen = new AtomicInteger();
        try (Workspace workspace = inbox.workspace()) {
            Run run = Inbox.begin(workspace);
            FilesRun files = FilesRun.begin(run);
            var copier = new Copier(
                    files.ends(), Lane.OPEN, files.lookup().copies().get(0).changes(), project.path("staged"), () -> {
                        if (mostOpen.accumulateAndGet(openSources(), Math::max) > 0) {
                            throw new CancelledException("Stop.");
                        }
                    });
            assertThatThrownBy(() -> copier.stage(false)).isInstanceOf(CancelledException.class);
            run.end();
        }
        assertThat(mostOpen).hasValue(64);
        assertThat(openSources()).isZero();
    }

    private void stagesInTheDestinationWithTheHomeAt(String home) {
        project.write(
                "tidemark.yaml",
                "home: " + home + "\njobs: {inbox: {kind: files, from: source, to: target, settle: 0s}}");
        fill("a/");

        String note = copy(batch -> {
            batch.stage();
            assertThat(inbox.target().keySet().stream().filter(Litter::isUnfinished))
                    .hasSize(FILES);
            batch.publish();
        });

        assertThat(note).isEqualTo("100 copied");
        assertThat(inbox.files("target/a")).isEqualTo(inbox.files("source/a"));
    }

    private void fill(String... folders) {
        Stream.of(folders).forEach(folder -> IntStream.range(0, FILES).forEach(number -> inbox.drop(folder + number)));
    }

    /** Takes the one batch through some steps, records it, and gives its note. */
    private String copy(ThrowingConsumer<BatchRun> steps) {
        try (Workspace workspace = inbox.workspace()) {
            Run run = Inbox.begin(workspace);
            FilesRun files = FilesRun.begin(run);
            try (BatchRun batch = files.open(files.lookup().copies().get(0))) {
                steps.accept(batch);
                return batch.record().note().orElseThrow();
            } finally {
                run.end();
            }
        }
    }

    private List<Path> standIns() {
        return inbox.files("home/scratch").keySet().stream()
                .map(path -> project.path("home/scratch").resolve(path).getParent())
                .distinct()
                .toList();
    }

    private static Object identity(Path path) {
        try {
            return Files.getAttribute(path, "fileKey");
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private int openSources() {
        int open = 0;
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            try {
                open += Files.readSymbolicLink(descriptor.toPath()).startsWith(project.path("source")) ? 1 : 0;
            } catch (IOException closedSince) {
                // The listing's own.
            }
        }
        return open;
    }
}
