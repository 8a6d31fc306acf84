package dev.tidemark.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.control.Control;
import dev.tidemark.control.JobLock;
import dev.tidemark.testing.Project;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeftoversTest {
    @Test
    void aRunClearsThoseOfItsOwnJobAndOfFormerOnesButNotOfOneThatStillRuns(@TempDir Path folder) {
        Project project = new Project(folder).configure("jobs: {copy: {kind: files, from: in, to: out, settle: 0s}}");
        project.write("in/a", "a");
        project.run("run");
        Path own = project.write("home/scratch/copy/7/half", "");
        Path former = project.write("home/scratch/renamed/8/half", "");
        Path running = project.write("home/scratch/finishing/9/half", "");

        try (Control control = project.control();
                JobLock held = control.lock("finishing")) {
            project.run("run");
            assertThat(held.isLost()).isFalse();
        }
        assertThat(own.getParent()).doesNotExist();
        assertThat(former.getParent()).doesNotExist();
        assertThat(running).exists();
    }
}
