package dev.tidemark.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.config.ConfigFile;
import dev.tidemark.config.FilesSpec;
import dev.tidemark.control.FileRecord;
import dev.tidemark.store.Stores;
import dev.tidemark.testing.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An executor that was given up wakes between staging a file and uploading it. */
class LateUploadTest {
    @Test
    void itLeavesANewerCopyAlone(@TempDir Path folder) throws IOException {
        Project project = new Project(folder).configure("jobs: {copy: {kind: files, from: in, settle: 0s, to: out}}");
        project.write("in/a", "old");
        var spec = (FilesSpec)
                ConfigFile.read(project.config(), Map.of()).job("copy").spec();
        var ends = new Ends(new Stores(), new Ends.Terms("copy", spec, project.path("home"), List.of("copy")));
        var file = new FileRecord("a", ends.source().stat("a").orElseThrow(), 0);
        var late = new Copier(
                ends, Lane.OPEN, List.of(new Change("", file, Reason.NEW)), project.path("executor"), () -> {});
        late.stage(false);
        project.write("in/a", "newer");
        project.run("run");

        late.upload();

        assertThat(late.standings()).extracting(Copier.Standing::state).containsExactly(Copier.State.MOVED_ON);
        assertThat(project.path("out/a")).hasContent("newer");
    }
}
