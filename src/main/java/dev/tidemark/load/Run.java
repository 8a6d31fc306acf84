package dev.tidemark.load;

import dev.tidemark.config.JobConfig;
import dev.tidemark.control.JobLock;
import dev.tidemark.control.JobRun;
import dev.tidemark.control.Outcome;
import dev.tidemark.model.CancelledException;
import dev.tidemark.model.TidemarkException;
import dev.tidemark.store.Scratch;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One run of one job, from taking its lock to its report. Safe for the threads of its units. */
public final class Run {
    private final Workspace workspace;
    private final JobConfig job;
    private final RunOptions options;
    private final Account account;
    private final JobLock lock;
    private final Instant startedAt;
    private final long id;
    private final Scratch scratch;
    private final Deque<AutoCloseable> resources;
    private final List<Activity> activities = new ArrayList<>();
    private final Cancellation cancellation = new Cancellation();
    private @Nullable Cluster cluster;

    /** Closing it takes an action off the run again. */
    public interface Registration extends AutoCloseable {
        @Override
        void close();
    }

    private Run(Workspace guarded, JobConfig job, RunOptions options, Progress progress, JobLock lock, Claim claim) {
        workspace = guarded;
        this.job = job;
        this.options = options;
        account = new Account(progress);
        this.lock = lock;
        startedAt = guarded.clock().instant();
        id = claim.recordRun(guarded, job.name(), startedAt);
        Path shared = guarded.config().home().resolve("scratch");
        Path folder = shared.resolve(job.name());
        Leftovers.clearOwn(folder, lock);
        Leftovers.clearOfFormerJobs(shared, guarded);
        scratch = new Scratch(folder.resolve(Long.toString(id)));
        // Only an empty folder can be deleted.
        resources = new ArrayDeque<>(List.of(scratch, folder.toFile()::delete, lock));
    }

    /** Takes the job's lock, or fails with a {@link dev.tidemark.control.JobRunningException}. */
    public static Run begin(Workspace workspace, JobConfig job, RunOptions options, Progress progress) {
        return begin(workspace, job, options, progress, Claim.ALWAYS);
    }

    /**
     * The same, if a claim succeeds.
     *
     * @throws Claim.ForestalledException if the claim fails, which leaves no run behind
     */
    public static Run begin(Workspace workspace, JobConfig job, RunOptions options, Progress progress, Claim claim) {
        JobLock lock = workspace.control().lock(job.name());
        try {
            var run = new Run(workspace.under(lock), job, options, progress, lock, claim);
            run.owning(new Watchdog(run, run.cancellation, workspace.control().states()));
            return run;
        } catch (RuntimeException e) {
            lock.close();
            throw e instanceof Claim.ForestalledException
                    ? e
                    : TidemarkException.because("Cannot start the job " + job.name(), e);
        }
    }

    public JobLock lock() {
        return lock;
    }

    public long id() {
        return id;
    }

    /** Its control database serves only while the run has its lock. */
    public Workspace workspace() {
        return workspace;
    }

    public JobConfig job() {
        return job;
    }

    public RunOptions options() {
        return options;
    }

    public Scratch scratch() {
        return scratch;
    }

    /** Has something closed when the run ends, while it still holds the lock. */
    public synchronized <T extends AutoCloseable> T owning(T resource) {
        resources.push(resource);
        return resource;
    }

    /** That of the job's {@code engine}. It is first reached when there is work for it, and kept until the run ends. */
    synchronized Cluster cluster() {
        if (cluster == null) {
            cluster = owning(Cluster.connect(
                    job.engine().orElseThrow(), workspace.config().home()));
        }
        return cluster;
    }

    public Activity start(String unit, String name) {
        var activity = new Activity(this, unit, name);
        synchronized (this) {
            activities.add(activity);
        }
        return activity;
    }

    /** Makes the run a failed one. It goes on with its other units. */
    public void fail(Throwable failure) {
        account.fail(failure);
    }

    public boolean hasFailed() {
        return account.firstFailure().isPresent();
    }

    /** Stops the run, at its next safe point if that comes soon. */
    public void cancel(String reason) {
        cancellation.request(Outcome.CANCELLED, reason);
    }

    /** Stops the run because its process is stopping. {@code serve} runs the job again when it is back. */
    public void interrupt() {
        cancellation.request(Outcome.INTERRUPTED, "Tidemark was told to stop. The next run takes up what is left.");
    }

    /**
     * Registers what breaks off a call that ignores interrupts, such as {@code statement::cancel}. If the run is to
     * stop and reaches no safe point, another thread calls it, perhaps several times.
     */
    public Registration onCancel(AutoCloseable action) {
        return cancellation.add(action);
    }

    /** Does work on this thread, which is interrupted if the run is to stop and the work reaches no safe point. */
    public void interruptibly(Runnable work) {
        Thread worker = Thread.currentThread();
        try (Registration ignored = onCancel(() -> workspace.pools().breakOff(worker))) {
            cancellation.interruptibly(work);
        }
    }

    /** A safe point: throws {@link CancelledException} if the run was asked to stop. */
    public void checkNotCancelled() {
        cancellation.check();
        lock.check();
    }

    public void expectUnits(long count) {
        account.advance(0, count);
    }

    public void finishUnits(long count) {
        account.advance(count, 0);
    }

    /** Adds to the rows and bytes that have reached the destination. */
    public void delivered(long rows, long bytes) {
        account.deliver(rows, bytes);
    }

    /** Records the result and frees the lock. */
    public synchronized RunReport end() {
        // The lock goes last: the next run takes any run still open for dead.
        while (resources.size() > 1) {
            attempt(resources.pop());
        }
        attempt(() ->
                workspace.control().runs().end(published(), workspace.config().history()));
        attempt(resources.pop());
        return new RunReport(summary(), activities.stream().map(Activity::row).toList());
    }

    /** The run's last row. The mirror gets it first, so that a failure there can still be part of it. */
    private JobRun published() {
        JobRun result = summary();
        try {
            workspace
                    .config()
                    .publishControl()
                    .filter(folder -> result.status() != Outcome.INTERRUPTED)
                    .ifPresent(folder -> {
                        workspace.control().runs().update(result);
                        ControlMirror.publish(this, folder);
                    });
            return result;
        } catch (RuntimeException e) {
            fail(e);
            return summary();
        }
    }

    private void attempt(AutoCloseable closing) {
        try {
            closing.close();
        } catch (Exception e) {
            fail(e);
        }
    }

    private JobRun summary() {
        return new JobRun(
                id,
                job.name(),
                account.outcome(cancellation.outcome(), lock.isLost()),
                startedAt,
                Optional.of(Math.max(
                        0,
                        Duration.between(startedAt, workspace.clock().instant()).toMillis())),
                account.rows(),
                account.bytes(),
                account.firstFailure().map(workspace::describe),
                workspace.control().replica());
    }
}
