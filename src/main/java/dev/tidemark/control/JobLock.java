package dev.tidemark.control;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcOperations;

/**
 * Keeps a job from overlapping itself. A {@link LockFile} lasts as long as its process. A {@link Lease} can be lost, so
 * its holder's writes are guarded.
 */
public abstract class JobLock implements AutoCloseable {
    JobLock() {}

    public boolean canBeLost() {
        return false;
    }

    /** Whether the holder has to stop, as far as is known. */
    public boolean isLost() {
        return false;
    }

    /** Fails with a {@link CancelledException} if the lock is lost. It mostly asks nobody, so it can be called often. */
    public void check() {}

    /** Like {@link #check}, but certain: if it returns, no later holder had begun when it was called. */
    public final void confirm() {
        guard(() -> this);
    }

    /** Does work in the control database that takes effect before any later holder begins, or else not at all. */
    <T extends @Nullable Object> T guard(Supplier<T> work) {
        return work.get();
    }

    /** Puts each statement through {@link #guard}. */
    JdbcOperations guarding(JdbcOperations statements) {
        return statements;
    }

    @Override
    public abstract void close();
}
