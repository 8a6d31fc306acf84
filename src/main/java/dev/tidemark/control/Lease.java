package dev.tidemark.control;

import dev.tidemark.jdbc.Proxies;
import dev.tidemark.model.CancelledException;
import dev.tidemark.model.Failures;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcOperations;
import org.springframework.transaction.TransactionException;
import org.springframework.util.ReflectionUtils;

/** One of the {@link Leases}, as its holder sees it. */
final class Lease extends JobLock {
    /** After a restart of the server, each session in the pool fails once. */
    private static final int STARTS = 8;

    /** A broken connection, a server that is stopping or starting, and a transaction that was idle for too long. */
    private static final Pattern CUT_OFF = Pattern.compile("08...|57P..|25P03");

    private final Leases leases;
    private final String name;
    private final long fence;
    private volatile long renewedNanos;
    private volatile Optional<String> loss = Optional.empty();

    Lease(Leases leases, String name, long fence, long askedNanos) {
        this.leases = leases;
        this.name = name;
        this.fence = fence;
        renewedNanos = askedNanos;
    }

    String name() {
        return name;
    }

    long fence() {
        return fence;
    }

    void renew() {
        long asked = System.nanoTime();
        if (leases.renew(this)) {
            renewedNanos = asked;
        } else {
            takenOver();
        }
    }

    @Override
    public boolean canBeLost() {
        return true;
    }

    @Override
    public boolean isLost() {
        return loss.isPresent();
    }

    @Override
    public void check() {
        if (!isLost() && System.nanoTime() - renewedNanos > leases.length().toNanos()) {
            confirm();
        }
        loss.ifPresent(reason -> {
            throw new CancelledException(reason);
        });
    }

    @Override
    <T extends @Nullable Object> T guard(Supplier<T> work) {
        var begun = new AtomicBoolean();
        for (int start = 1; ; start++) {
            try {
                return leases.transactions().execute(status -> {
                    begun.set(!status.isNewTransaction());
                    if (status.isNewTransaction() && !leases.pin(this)) {
                        throw takenOver();
                    }
                    begun.set(true);
                    return work.get();
                });
            } catch (RuntimeException e) {
                if (!isCutOff(e)) {
                    throw e;
                }
                if (begun.get()
                        || start == STARTS
                        || Failures.find(e, SQLTransientConnectionException.class)
                                .isPresent()) {
                    throw lose("The run lost the control database (%s). The next run takes up what is left."
                            .formatted(Failures.describe(e)));
                }
            }
        }
    }

    @Override
    JdbcOperations guarding(JdbcOperations statements) {
        return Proxies.of(
                JdbcOperations.class,
                (self, method, arguments) -> this.<@Nullable Object>guard(
                        () -> ReflectionUtils.invokeMethod(method, statements, arguments)));
    }

    /** A rollback on a broken connection fails too, and then the pool's complaint, which has no state, hides the cause. */
    static boolean isCutOff(RuntimeException failure) {
        return failure instanceof TransactionException
                || Failures.find(failure, SQLException.class)
                        .filter(cause -> CUT_OFF.matcher(String.valueOf(cause.getSQLState()))
                                .matches())
                        .isPresent();
    }

    private CancelledException takenOver() {
        return lose("This process was silent for longer than `lease`, so another has taken the job over.");
    }

    private CancelledException lose(String reason) {
        loss = Optional.of(reason);
        return new CancelledException(reason);
    }

    @Override
    public void close() {
        leases.release(this);
    }
}
