package dev.tidemark.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.control.FileRecord;
import dev.tidemark.jdbc.TestDatabase;
import dev.tidemark.jdbc.TestPostgres;
import dev.tidemark.load.Workspace;
import dev.tidemark.model.CancelledException;
import dev.tidemark.testing.Project;
import dev.tidemark.testing.Replicas;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A files run that loses its lease while it holds the older version of a file. */
class StaleCopyIT {
    private final TestDatabase database = TestPostgres.create();
    private Project shared;
    private Replicas replicas;
    private Workspace workspace;
    private FilesRun stale;
    private Batch batch;

    @BeforeEach
    void lookUp(@TempDir Path folder) {
        shared = new Project(folder);
        shared.write("source/a.txt", "old");
        shared.write("source/stays.txt", "stays");
        replicas = new Replicas(
                folder,
                database,
                "lease: 1h\njobs: {t: {kind: files, from: ../source, to: ../copy, settle: 0s, deletes: remove}}");
        workspace = replicas.open("a");
        stale = FilesRun.begin(Replicas.begin(workspace, "t"));
        batch = stale.lookup().copies().get(0);
    }

    @AfterEach
    void close() {
        workspace.close();
    }

    @Test
    void itPublishesAndRecordsNothingAndLeavesALaterRunsFilesAlone() {
        try (BatchRun old = stale.open(batch);
                Workspace other = replicas.open("b")) {
            old.stage();
            replicas.expireLeases();
            shared.write("source/a.txt", "newer");
            FilesRun later = FilesRun.begin(Replicas.begin(other, "t"));
            try (BatchRun newer = later.open(later.lookup().copies().get(0))) {
                newer.stage();
                assertThatThrownBy(old::publish).isInstanceOf(CancelledException.class);
                assertThatThrownBy(old::record).isInstanceOf(CancelledException.class);
                stale.run().end();
                assertThat(newer.publish()).hasSize(2);
                newer.record();
            }
            assertThat(later.run().end().succeeded()).isTrue();
        }
        assertThat(shared.path("copy").toFile().list()).containsExactlyInAnyOrder("a.txt", "stays.txt");
        assertThat(shared.path("copy/a.txt")).hasContent("newer");
    }

    @Test
    void itStagesNewFoldersWhereALaterRunCanDeleteThem() {
        IntStream.range(0, 100).forEach(number -> shared.write("source/new/" + number, ""));
        try (BatchRun old = stale.open(stale.lookup().copies().get(0))) {
            old.stage();
            assertThat(FileUtils.listFiles(shared.path("copy").toFile(), new String[] {"tmp"}, true))
                    .hasSize(102);
        }
        stale.run().end();
    }

    /** The write was on its way to a store when the process froze. */
    @ParameterizedTest
    @CsvSource({"put, newer", "put, ''", "remove, newer"})
    void aWriteThatLandsLateIsMendedByTheNextRun(String write, String meanwhile) throws IOException {
        Change change = batch.changes().stream()
                .filter(each -> each.path().equals("a.txt"))
                .findFirst()
                .orElseThrow();
        var old =
                new FileRecord("a.txt", change.version(), new Contents(() -> {}).checksum(shared.path("source/a.txt")));
        var doubts = new Doubts(stale);
        if (write.equals("put")) {
            doubts.put("", old, () -> {
                takeOver(meanwhile);
                shared.write("copy/a.txt", "old");
            });
        } else {
            doubts.remove(change, () -> {
                takeOver(meanwhile);
                shared.delete("copy/a.txt");
            });
        }
        doubts.raiseIfLockLost();
        stale.run().end();

        replicas.get("b").run("run");
        assertThat(shared.path("copy").toFile().list())
                .containsExactlyInAnyOrder(shared.path("source").toFile().list());
        replicas.get("b").run("verify");
        assertThat(replicas.get("b").run("status", "--json").fields("units"))
                .containsExactly(meanwhile.isEmpty() ? "1" : "2");
    }

    private void takeOver(String content) {
        replicas.expireLeases();
        if (content.isEmpty()) {
            shared.delete("source/a.txt");
        } else {
            shared.write("source/a.txt", content);
        }
        replicas.get("b").run("run");
    }
}
