package dev.tidemark.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.control.Control;
import dev.tidemark.control.JobLock;
import dev.tidemark.testing.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeftoversTest {
    private Project project;

    /** Runs 1 and 2 are of jobs that the config no longer has. */
    @BeforeEach
    void setUp(@TempDir Path folder) {
        project = new Project(folder);
        project.write("in/a", "a");
        for (String job : List.of("renamed", "finishing", "copy")) {
            project.configure("jobs: {%s: {kind: files, from: in, to: out, settle: 0s}}".formatted(job))
                    .run("run");
        }
    }

    @Test
    void aRunClearsThoseOfItsOwnJobAndOfFormerOnesButNotOfOneThatStillRuns() {
        Path former = project.write("home/scratch/renamed/1/half", "");
        Path running = project.write("home/scratch/finishing/2/half", "");
        Path own = project.write("home/scratch/copy/3/half", "");

        try (Control control = project.control();
                JobLock held = control.lock("finishing")) {
            project.run("run");
            assertThat(held.isLost()).isFalse();
        }
        assertThat(own.getParent()).doesNotExist();
        assertThat(former.getParent()).doesNotExist();
        assertThat(running).exists();
    }

    @Test
    void whatNoRunHasLeftStays() {
        List<Path> theirs = Stream.of("thesis/draft.tex", "thesis/1/chapter.tex", "renamed/2025/notes")
                .map(name -> project.write("home/scratch/" + name, ""))
                .toList();

        project.run("run");

        assertThat(theirs).allMatch(Files::exists);
    }
}
