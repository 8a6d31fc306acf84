package dev.tidemark.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Launched;
import dev.tidemark.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A kill cannot show what a power cut would lose, so this reads the order of one batch's system calls. */
class DurabilityIT {
    private record Step(String name, String call) {}

    private static final List<Step> STEPS = List.of(
            new Step("write", "write\\(\\d+<.*(\\.tmp|/yard/.*)>"),
            new Step("flush-file", "fsync\\(\\d+<.*\\.tmp>"),
            new Step("flush-volume", "syncfs\\("),
            new Step("name-file", "rename.*/target/a/\\d+\""),
            new Step("name-folder", "rename.*/target/a\""),
            new Step("flush-folder", "fsync\\(\\d+<.*/target/a>"),
            new Step("flush-top", "fsync\\(\\d+<.*/target>"),
            new Step("flush-yard", "fsync\\(\\d+<.*/yard>"),
            new Step("control", "pwrite64\\(\\d+<.*/control\\.db"));

    @ParameterizedTest
    @CsvSource({
        "3, target, write flush-file control name-file flush-folder flush-top control",
        "50, target/a, write flush-volume control name-file flush-folder flush-top control",
        "50, target, write flush-volume control name-folder flush-folder flush-top flush-yard control"
    })
    void contentIsDurableBeforeItsNameAndTheNameBeforeItsRecord(
            int files, String existing, String order, @TempDir Path folder) throws IOException {
        var inbox = new Inbox(folder);
        Project project = inbox.project();
        IntStream.range(0, files).forEach(number -> inbox.drop("a/" + number));
        Files.createDirectories(project.path(existing));
        Path trace = project.path("trace");
        List<String> command = new ArrayList<>(List.of(
                "strace",
                "--follow-forks",
                "--seccomp-bpf",
                "--decode-fds=path",
                "--trace=write,pwrite64,fsync,syncfs,/^rename",
                "--output=" + trace));
        command.addAll(project.command("run"));

        new Launched(command, Map.of(), project.path("")).finish().expect(0);

        assertThat(String.join(" ", steps(trace))).isEqualTo("control " + order);
    }

    /** Repeats count as one. */
    private static List<String> steps(Path trace) throws IOException {
        List<String> steps = new ArrayList<>();
        for (String line : Files.readAllLines(trace)) {
            Optional<String> name = STEPS.stream()
                    .filter(step -> Pattern.compile(step.call()).matcher(line).find())
                    .map(Step::name)
                    .findFirst();
            name.filter(next -> steps.isEmpty() || !steps.get(steps.size() - 1).equals(next))
                    .ifPresent(steps::add);
        }
        return steps;
    }
}
