package dev.tidemark.files;

import dev.tidemark.model.CancelledException;
import java.util.concurrent.Semaphore;

/** Lets only so many batches take a step at once, in the order in which they came. */
final class Turns {
    static final Turns UNLIMITED = new Turns(Integer.MAX_VALUE);

    private final Semaphore free;

    Turns(int atOnce) {
        free = new Semaphore(atOnce, true);
    }

    void take(Runnable step) {
        try {
            free.acquire();
        } catch (InterruptedException e) {
            throw CancelledException.interrupted();
        }
        try {
            step.run();
        } finally {
            free.release();
        }
    }
}
