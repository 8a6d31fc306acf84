package dev.tidemark.files;

import java.util.List;
import java.util.concurrent.Semaphore;

/**
 * Has the disk fetch the files that a batch comes to next. One at a time, small files that are not in memory arrive at a
 * fraction of the rate that a disk has for many.
 */
final class ReadAhead implements AutoCloseable {
    /** Asked for together. Up to twice as many are open. */
    private static final int STRIDE = 32;

    private static final int MOST_BATCHES = 6;

    /** Shared by all jobs, as the limit of open files is. A batch that gets none reads its files one by one. */
    private static final Semaphore BATCHES =
            new Semaphore(Math.min(MOST_BATCHES, Disk.local().roomToReadAhead() / (2 * STRIDE)));

    private final List<Transfer> transfers;
    private int asked;

    /** It does nothing for an empty list. Otherwise the transfers must run in their order, in this thread. */
    ReadAhead(List<Transfer> transfers) {
        this.transfers = !transfers.isEmpty() && BATCHES.tryAcquire() ? transfers : List.of();
    }

    /** Call it before each transfer. */
    void reach(int number) {
        if (number % STRIDE == 0) {
            while (asked < Math.min(number + 2 * STRIDE, transfers.size())) {
                transfers.get(asked++).readAhead();
            }
        }
    }

    @Override
    public void close() {
        if (!transfers.isEmpty()) {
            transfers.forEach(Transfer::release);
            BATCHES.release();
        }
    }
}
