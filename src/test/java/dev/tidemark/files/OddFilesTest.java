package dev.tidemark.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.load.Run;
import dev.tidemark.model.CancelledException;
import dev.tidemark.store.Litter;
import dev.tidemark.testing.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OddFilesTest {
    private Inbox inbox;
    private Project project;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        inbox = new Inbox(folder);
        project = inbox.project();
    }

    @Test
    void skipsLinksSpecialAndUnfinishedFilesAndSaysSo() throws Exception {
        inbox.drop("plain", "upload.csv.part");
        project.write("outside/secret", "secret");
        inbox.shell("cd source; ln -s ../outside/secret link; ln -s ../outside folder; ln -s . loop; mkfifo pipe");

        assertThat(inbox.plan())
                .containsExactly(
                        "copy plain", "skip folder", "skip link", "skip loop", "skip pipe", "skip upload.csv.part");
        assertThat(project.run("run").out()).contains("5 skipped (folder is a link)");
        assertThat(inbox.target()).containsOnlyKeys("plain");
    }

    @Test
    void namesAFileWhoseNameIsNotUtf8UntilItIsExcluded() throws Exception {
        inbox.drop("plain");
        inbox.shell("echo x > source/$(printf 'Z\\374rich.csv')");

        assertThat(project.attempt("run").expect(1).err()).contains("rich.csv", "not UTF-8");
        assertThat(inbox.target()).containsOnlyKeys("plain");
        inbox.configure("exclude: Z*rich.csv");
        inbox.run();
        assertThat(inbox.status()).containsExactly("loaded 1");
    }

    @Test
    void neverWritesThroughALinkInTheDestination() throws Exception {
        inbox.drop("folder/a", "file");
        project.write("outside/file", "theirs");
        inbox.shell("mkdir target; ln -s ../outside target/folder; ln -s ../outside/file target/file");

        assertThat(project.attempt("run").expect(1).err()).contains("a link where a folder is needed");
        assertThat(inbox.files("outside")).isEqualTo(Map.of("file", "theirs"));
        assertThat(inbox.target()).containsEntry("file", "file");
    }

    @Test
    void aFileAndAFolderThatSwapNamesDestroyNothing() throws Exception {
        inbox.drop("file", "folder/a", "emptied/a");
        inbox.run();
        inbox.shell("rm -r source/* target/emptied/a");
        inbox.drop("file/a", "folder", "emptied");

        assertThat(project.attempt("run").expect(1).out())
                .contains("where a folder is needed", "where a file is needed");

        assertThat(inbox.target()).containsOnlyKeys("file", "folder/a", "emptied");
    }

    @Test
    void copiesNamesOfTheGreatestLength() {
        String path = "d".repeat(255) + "/" + "f".repeat(255);
        inbox.drop(path);
        inbox.run();
        assertThat(inbox.target()).containsOnlyKeys(path);
    }

    @Test
    void aSourceWhoseChangeTimesAllMoveIsNotCopiedAgain() throws Exception {
        inbox.drop("a", "deep/b");
        inbox.run();
        inbox.shell("mv source old; cp -a old source; rm -r target");
        assertThat(inbox.run()).isZero();
    }

    @Test
    void leavesOutADestinationAndAHomeInsideTheSource() {
        project.write("a", "a");
        inbox.configure(".", "target", "");

        assertThat(List.of(inbox.run(), inbox.run())).containsExactly(2, 0);
        assertThat(inbox.target()).containsOnlyKeys("a", "tidemark.yaml");
    }

    @Test
    void neverWritesIntoASourceInsideTheDestination() {
        project.write("target/in/a", "outer");
        project.write("target/in/in/a", "inner");
        inbox.configure("target/in", "target", "");

        assertThat(project.attempt("run").expect(1).err()).contains("own source or home");
        assertThat(inbox.target()).isEqualTo(Map.of("a", "outer", "in/a", "outer", "in/in/a", "inner"));
    }

    @Test
    void refusesTheSameFolderUnderAnotherName() throws Exception {
        inbox.drop("a");
        inbox.shell("ln -s source target");

        assertThat(project.attempt("run").expect(2).err()).contains("onto itself");
    }

    @Test
    void aMissingSourceOrABlockedDestinationIsAnError() {
        assertThat(project.attempt("run").expect(1).err()).contains(project.path("source") + " does not exist");
        project.attempt("plan").expect(1);
        inbox.drop("a");
        project.write("target", "a file");
        assertThat(project.attempt("run").expect(1).err()).contains("Cannot write to " + project.path("target"));
    }

    @Test
    void leavesAFileThatChangesOrVanishesAfterTheLookup() {
        inbox.drop("changes", "vanishes", "stays", "turns");
        try (var workspace = inbox.workspace()) {
            Run run = Inbox.begin(workspace);
            FilesRun files = FilesRun.begin(run);
            Batch found = files.lookup().copies().get(0);
            project.write("source/changes", "half writ");
            project.delete("source/vanishes");
            project.delete("source/turns");
            project.write("source/turns/into a folder", "");
            try (BatchRun batch = files.open(found)) {
                batch.stage();
                assertThat(inbox.target().keySet()).allMatch(Litter::isUnfinished);
                assertThat(batch.publish()).containsExactly("stays");
                assertThat(batch.record().note()).contains("1 copied, 2 vanished, 1 still changing");
            }
            assertThat(run.end().succeeded()).isTrue();
        }
        assertThat(inbox.target()).containsOnlyKeys("stays");
    }

    @Test
    void aCancelledRunLeavesNothingBehind() {
        inbox.drop("a");
        try (var workspace = inbox.workspace()) {
            Run run = Inbox.begin(workspace);
            FilesRun files = FilesRun.begin(run);
            try (BatchRun batch = files.open(files.lookup().copies().get(0))) {
                batch.stage();
                run.cancel("Stop.");
                assertThatThrownBy(batch::publish).isInstanceOf(CancelledException.class);
            }
            run.end();
        }
        assertThat(project.path("target")).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"../a", "a/../../b", "/etc/a", "a//b", "a/./b", "..\\a", "a/.."})
    void refusesANameThatCouldLeadOutOfTheDestination(String name) {
        try (var workspace = inbox.workspace()) {
            Ends ends = new FilesJob(workspace, workspace.config().job("inbox")).ends();

            assertThatThrownBy(() -> ends.requireWritable(name)).hasMessageContaining("lead out");
        }
    }
}
