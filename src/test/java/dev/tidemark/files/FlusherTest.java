package dev.tidemark.files;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.model.CancelledException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlusherTest {
    @Test
    void aRunThatIsStoppedDoesNotWaitForABusyDisk(@TempDir Path folder) throws IOException {
        Thread step = Thread.currentThread();
        var flushed = new CompletableFuture<Boolean>().completeOnTimeout(true, 20, TimeUnit.SECONDS);
        Disk.Volume busy = () -> {
            step.interrupt();
            return flushed.join();
        };

        try (var flusher = new Flusher(folder, busy)) {
            assertThatThrownBy(() -> flusher.flush(Collections.nCopies(Flusher.FEW + 1, folder)))
                    .isInstanceOf(CancelledException.class);
        } finally {
            flushed.complete(true);
            Thread.interrupted();
        }
    }
}
