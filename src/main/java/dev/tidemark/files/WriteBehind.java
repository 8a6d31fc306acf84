package dev.tidemark.files;

import dev.tidemark.model.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Has the disk write a large file while the rest is still being copied, so that little is left for the final flush. */
final class WriteBehind implements Closeable {
    private static final long STRIDE_BYTES = 32L << 20;
    private static final CompletableFuture<Optional<IOException>> DONE =
            CompletableFuture.completedFuture(Optional.empty());

    private final Disk.Output file;
    private CompletableFuture<Optional<IOException>> flush = DONE;
    private long unflushed;

    WriteBehind(Disk.Output file) {
        this.file = file;
    }

    void wrote(long bytes) throws IOException {
        unflushed += bytes;
        if (unflushed >= STRIDE_BYTES && flush.isDone()) {
            finish();
            unflushed = 0;
            flush = Threads.inBackground("write-behind", this::force);
        }
    }

    @Override
    public void close() throws IOException {
        finish();
    }

    /** The system reports a failed write only once, so a failure seen here must not be dropped. */
    private void finish() throws IOException {
        Optional<IOException> failure = flush.join();
        flush = DONE;
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    private Optional<IOException> force() {
        try {
            file.force();
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(e);
        }
    }
}
