package dev.tidemark.files;

import dev.tidemark.control.FileFailures;
import dev.tidemark.control.FileIntents;
import dev.tidemark.control.FileLedger;
import dev.tidemark.control.UnitStatus;
import dev.tidemark.load.Run;
import dev.tidemark.load.Tally;
import dev.tidemark.model.Plural;
import dev.tidemark.model.TidemarkException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** One run of a files job: its lookup, and what its batches share. The route template puts the steps in order. */
public final class FilesRun implements AutoCloseable {
    /** Failed files beyond these are named in {@code file_failure} only. */
    private static final int FAILURES_SHOWN = 20;

    private final Run run;
    private final FilesJob job;
    private final Ends ends;
    private final Set<String> failedBefore;
    private final BatchFolders folders;
    private final AtomicLong failures = new AtomicLong();
    private volatile Lane lane = Lane.OPEN;
    private volatile boolean hasWork;
    private volatile Optional<TidemarkException> halted = Optional.empty();

    /** The batches to remove and to copy, and what to say of the lookup. */
    public record Found(List<Batch> removals, List<Batch> copies, Tally tally) {}

    private FilesRun(Run run, FilesJob job, Ends ends) {
        this.run = run;
        this.job = job;
        this.ends = ends;
        failedBefore = job.failedPaths();
        folders = new BatchFolders(ends.target().stagingArea(run.scratch().path()));
    }

    public static FilesRun begin(Run run) {
        var job = new FilesJob(run.workspace(), run.job());
        return run.owning(new FilesRun(run, job, job.ends()));
    }

    public Found lookup() {
        Lookup lookup = job.lookup(ends, run.options(), failedBefore);
        sweep();
        intents().settle(new Unrecorded(ends, run)::done);
        ledger().doubts().takeIntoLedger();
        lookup.scan(folder -> {
            run.checkNotCancelled();
            ledger().tidy(folder);
        });
        ledger().expect(lookup.copies().offered() + lookup.waiting().count());
        lookup.recordDoubt();
        report(lookup.mended().stream(), lookup.failures());
        Optional<TidemarkException> refusal = lookup.refusal();
        refusal.ifPresent(failure -> run.start("", "remove").fail(failure));
        long removals = refusal.isPresent() ? 0 : lookup.removals().taken();
        run.expectUnits(lookup.copies().taken() + removals);
        hasWork = lookup.copies().taken() + removals > 0;
        lane = Lane.of(ends, run, lookup.copies().taken());
        lookup.awaitYoungFiles();
        return new Found(
                removals == 0 ? List.of() : lookup.removals().batches(),
                lookup.copies().batches(),
                Tally.NONE.withNote(summary(lookup, removals)));
    }

    public BatchRun open(Batch batch) {
        run.checkNotCancelled();
        halted.ifPresent(failure -> {
            throw failure;
        });
        return new BatchRun(this, batch);
    }

    @Override
    public void close() {
        if (failures.get() > FAILURES_SHOWN) {
            run.start("", "copy")
                    .fail(new TidemarkException("%s failed. The control table file_failure names them all."
                            .formatted(Plural.of(failures.get() - FAILURES_SHOWN, "more file"))));
        }
        if (hasWork) {
            sweep();
        }
    }

    /** Keeps further batches from starting, after a failure that each of them would meet. */
    TidemarkException halt(TidemarkException failure) {
        halted = Optional.of(failure);
        return failure;
    }

    Run run() {
        return run;
    }

    BatchFolders folders() {
        return folders;
    }

    Lane lane() {
        return lane;
    }

    Ends ends() {
        return ends;
    }

    FileLedger ledger() {
        return job.ledger();
    }

    FileIntents intents() {
        return ledger().intents(run.job().name());
    }

    /** Brings {@code file_failure} up to date, and gives the first failures an activity each. */
    void report(Stream<String> sound, Map<String, TidemarkException> failed) {
        List<FileFailures.Failure> rows = new ArrayList<>();
        failed.forEach((path, failure) -> {
            rows.add(new FileFailures.Failure(
                    run.job().name(), path, UnitStatus.FAILED, run.workspace().describe(failure)));
            if (failures.incrementAndGet() <= FAILURES_SHOWN) {
                run.start(path, "mark_failed").fail(failure);
            }
        });
        ledger().failures()
                .update(
                        failedBefore.isEmpty()
                                ? List.of()
                                : sound.filter(failedBefore::contains).toList(),
                        rows);
    }

    private void sweep() {
        try {
            ends.sweep(run.lock());
        } catch (IOException e) {
            throw TidemarkException.because(
                    "Cannot clear the staged files in " + ends.copies().root(), e);
        }
    }

    private String summary(Lookup lookup, long removals) {
        long taken = lookup.copies().taken();
        List<String> parts = new ArrayList<>();
        parts.add((taken == 0 ? "nothing" : taken) + (run.options().repair() ? " to compare" : " to copy"));
        if (lookup.foundNoFiles()) {
            parts.add("the source is empty");
        }
        count(parts, removals, "to remove");
        count(parts, lookup.copies().offered() - taken, "past the limit");
        count(parts, lookup.waiting().count(), "not yet still");
        lookup.skipped().some().stream()
                .findFirst()
                .ifPresent(first -> count(
                        parts, lookup.skipped().count(), "skipped (%s is %s)".formatted(first.path(), first.why())));
        return String.join(", ", parts);
    }

    private static void count(List<String> parts, long count, String what) {
        if (count > 0) {
            parts.add(count + " " + what);
        }
    }
}
