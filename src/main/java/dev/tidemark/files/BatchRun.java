package dev.tidemark.files;

import dev.tidemark.control.FileLedger;
import dev.tidemark.control.FileRecord;
import dev.tidemark.files.Copier.Item;
import dev.tidemark.files.Copier.State;
import dev.tidemark.load.Run;
import dev.tidemark.load.Spread;
import dev.tidemark.load.Tally;
import dev.tidemark.model.TidemarkException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The steps of one batch. A file is durable before it has its name, and has its name durably before it is recorded, so
 * a crash at any point costs at most a second copy.
 */
public final class BatchRun implements AutoCloseable {
    private final FilesRun files;
    private final Doubts doubts;
    private final Run run;
    private final List<Change> changes;
    private final Batch batch;
    private final Path folder;
    private final String intent = UUID.randomUUID().toString();
    private Copier copier;

    BatchRun(FilesRun files, Batch batch) {
        this.files = files;
        this.batch = batch;
        folder = files.folders().lend();
        run = files.run();
        doubts = new Doubts(files);
        changes = batch.changes();
        copier = copierIn(folder);
    }

    public String name() {
        return batch.name();
    }

    public void stage() {
        halting(() -> {
            Spread.of(run, name())
                    .ifPresentOrElse(
                            this::stageOn, () -> copier.stage(run.options().full()));
            copier.adopt(doubts);
        });
    }

    /** Gives the paths that have appeared. */
    public List<String> publish() {
        run.checkNotCancelled();
        run.lock().confirm();
        declare(in(State.STAGED), item -> item.standing().record().orElseThrow());
        halting(() -> copier.publish(doubts));
        return in(State.COPIED).map(item -> item.change().path()).toList();
    }

    public void remove() {
        declare(
                in(State.WAITING),
                item -> FileRecord.forgetting(item.change().file().name()));
        halting(() -> copier.remove(doubts));
    }

    public Tally record() {
        List<Item> done = in(State.COPIED, State.ADOPTED, State.UNCHANGED, State.REMOVED, State.FORGOTTEN)
                .toList();
        halting(copier::flush);
        run.workspace().control().inTransaction(() -> {
            files.ledger()
                    .add(additions(
                            done.stream(), item -> item.standing().record().orElseThrow()));
            // A write that failed may still have taken effect, which the next run finds out.
            if (in(State.FAILED).findAny().isEmpty()) {
                files.intents().dismiss(intent);
            }
        });
        doubts.dismiss();
        files.ledger()
                .advance(in(State.COPIED, State.ADOPTED, State.UNCHANGED, State.VANISHED, State.FAILED)
                        .filter(item -> item.change().reason() != Reason.GONE)
                        .count());
        in(State.COPIED, State.ADOPTED)
                .mapToLong(item -> item.change().version().modified())
                .max()
                .ifPresent(newest ->
                        files.ledger().delivered(run.workspace().clock().instant(), newest));
        Map<String, TidemarkException> failed = new TreeMap<>();
        in(State.FAILED)
                .forEach(item -> failed.put(
                        item.change().path(), item.standing().failure().orElseThrow()));
        files.report(done.stream().map(item -> item.change().path()), failed);
        return tally();
    }

    @Override
    public void close() {
        files.folders().takeBack(folder);
        run.finishUnits(batch.size());
        doubts.raiseIfLockLost();
    }

    private void stageOn(Spread spread) {
        try (spread) {
            Files.createDirectories(folder);
            if (files.ends().target() instanceof StoreTarget) {
                uploadOn(spread);
            } else {
                copyOn(spread);
            }
        } catch (IOException e) {
            throw TidemarkException.because("Cannot write to " + folder, e);
        }
    }

    /** The files appear before their checksums are known here, so the intent is made exact afterwards. */
    private void uploadOn(Spread spread) {
        doubts.delegate(changes);
        declare(
                in(State.WAITING),
                item -> new FileRecord(
                                item.change().file().name(), item.change().version(), 0)
                        .outdated());
        copyOn(spread);
        run.workspace().control().inTransaction(() -> {
            files.intents().dismiss(intent);
            declare(
                    in(State.COPIED, State.FAILED)
                            .filter(item -> item.standing().record().isPresent()),
                    item -> item.standing().record().orElseThrow());
        });
    }

    private void copyOn(Spread spread) {
        var part = new BatchPart(
                files.ends().terms(), changes, folder, run.options().full());
        BatchPart.Copied copied = spread.stage(part).facts();
        copier = copierIn(copied.folder());
        copier.resume(copied.files());
    }

    private Copier copierIn(Path staging) {
        return new Copier(files.ends(), files.lane(), changes, staging, run::checkNotCancelled);
    }

    /** What is not one file's failure would meet every batch. */
    private void halting(Runnable step) {
        try {
            step.run();
        } catch (TidemarkException e) {
            throw files.halt(e);
        }
    }

    private Stream<Item> in(State first, State... others) {
        return copier.in(first, others);
    }

    private void declare(Stream<Item> items, Function<Item, FileRecord> record) {
        files.intents().declare(intent, additions(items, record));
    }

    private static List<FileLedger.Addition> additions(Stream<Item> items, Function<Item, FileRecord> record) {
        return items.collect(Collectors.groupingBy(item -> item.change().folder())).entrySet().stream()
                .map(group -> addition(group.getKey(), group.getValue(), record))
                .toList();
    }

    private static FileLedger.Addition addition(String folder, List<Item> items, Function<Item, FileRecord> record) {
        int growth = items.stream()
                .mapToInt(item -> switch (item.change().reason()) {
                    case NEW -> 1;
                    case GONE -> -1;
                    default -> 0;
                })
                .sum();
        return new FileLedger.Addition(folder, items.stream().map(record).toList(), growth);
    }

    private Tally tally() {
        long copied = in(State.COPIED).count();
        long bytes = in(State.COPIED)
                .mapToLong(item -> item.change().version().size())
                .sum();
        run.delivered(copied, bytes);
        Map<State, Long> counts = copier.standings().stream()
                .collect(Collectors.groupingBy(Copier.Standing::state, TreeMap::new, Collectors.counting()));
        return Tally.NONE
                .withRows(copied)
                .withBytes(bytes)
                .withNote(counts.entrySet().stream()
                        .map(count -> count.getValue() + " " + count.getKey().words())
                        .collect(Collectors.joining(", ")));
    }
}
