package dev.tidemark.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.control.FileVersion;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The contract of a {@link Disk}. */
class DiskTest {
    @TempDir
    private Path folder;

    static Stream<Named<Disk>> disks() {
        return Stream.of(Named.of("local", Disk.local()), Named.of("portable", new PortableDisk()));
    }

    @ParameterizedTest
    @MethodSource("disks")
    void readsFromAnOffsetIntoWhatIsLeftOfTheBuffer(Disk disk) throws IOException {
        Path file = Files.writeString(folder.resolve("Z\u00fcrich"), "0123456789");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr---w-"));
        ByteBuffer buffer = ByteBuffer.allocateDirect(5);

        try (Disk.Input input = disk.open(file)) {
            input.readAhead();
            assertThat(input.size()).isEqualTo(10);
            assertThat(input.permissions()).isEqualTo(0742);
            assertThat(List.of(input.read(buffer, 8), input.read(buffer, 10), input.read(buffer, 1)))
                    .containsExactly(true, false, true);
        }
        assertThat(UTF_8.decode(buffer.flip()).toString()).isEqualTo("89123");
    }

    @ParameterizedTest
    @MethodSource("disks")
    void writesANewFileWithItsPermissionsAndTime(Disk disk) throws IOException {
        Path file = folder.resolve("new");
        ByteBuffer bytes =
                ByteBuffer.allocateDirect(9).put("skip:text".getBytes(UTF_8)).position(5);

        try (Disk.Output output = disk.create(file, 0700)) {
            output.write(bytes);
            output.force();
        }
        disk.setModified(file, 1_700_000_000_123_456_789L);

        assertThat(bytes.remaining()).isZero();
        assertThat(file).hasContent("text");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rwx------");
        assertThat(Files.getLastModifiedTime(file).toInstant())
                .isEqualTo(Instant.ofEpochSecond(1_700_000_000, 123_456_789));
    }

    @ParameterizedTest
    @MethodSource("disks")
    @Timeout(value = 1, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void opensNothingButAPlainFile(Disk disk) throws Exception {
        Path link = Files.createSymbolicLink(folder.resolve("link"), Files.writeString(folder.resolve("file"), ""));
        Path pipe = folder.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();

        for (Path odd : List.of(link, pipe, folder)) {
            assertThatThrownBy(() -> disk.open(odd)).hasMessage(odd + " is no longer a plain file");
        }
    }

    @ParameterizedTest
    @MethodSource("disks")
    void saysWhyACallFails(Disk disk) throws IOException {
        Path missing = folder.resolve("missing");
        Path link = Files.createSymbolicLink(folder.resolve("link"), missing);

        assertThatThrownBy(() -> disk.open(missing)).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> disk.setModified(missing, 0)).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> disk.create(link, 0600)).isInstanceOf(FileAlreadyExistsException.class);
        // A plain file whose first page cannot be read.
        try (Disk.Input memory = disk.open(Path.of("/proc/self/mem"))) {
            assertThatThrownBy(() -> memory.read(ByteBuffer.allocateDirect(1), 0))
                    .isInstanceOf(IOException.class)
                    .hasMessage("Input/output error");
        }
    }

    @ParameterizedTest
    @MethodSource("disks")
    void aClosedFileNeverReachesTheOneThatTookItsPlace(Disk disk) throws IOException {
        Disk.Output closed = disk.create(folder.resolve("first"), 0600);
        closed.close();

        try (Disk.Output next = disk.create(folder.resolve("second"), 0600)) {
            assertThatThrownBy(() -> closed.write(ByteBuffer.allocateDirect(3))).isInstanceOf(IOException.class);
            closed.close();
            next.write(ByteBuffer.allocateDirect(1));
        }
        assertThat(folder.resolve("second")).hasSize(1);
    }

    @Test
    void linuxFlushesAVolumeAndKnowsTheVersionOfAnOpenFile() throws IOException {
        Path file =
                Files.setLastModifiedTime(Files.writeString(folder.resolve("file"), "abc"), FileTime.fromMillis(1234));
        long changed = ((FileTime) Files.getAttribute(file, "unix:ctime")).to(TimeUnit.NANOSECONDS);

        try (Disk.Volume volume = Disk.local().volumeOf(folder);
                Disk.Input input = Disk.local().open(file)) {
            assertThat(volume.flush()).isTrue();
            assertThat(Stream.of(
                                    new FileVersion(3, 1_234_000_000, changed),
                                    new FileVersion(4, 1_234_000_000, changed),
                                    new FileVersion(3, 1_234_000_001, changed),
                                    new FileVersion(3, 1_234_000_000, changed + 1))
                            .map(input::isStill))
                    .containsExactly(true, false, false, false);
        }
    }
}
