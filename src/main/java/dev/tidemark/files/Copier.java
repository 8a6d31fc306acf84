package dev.tidemark.files;

import dev.tidemark.control.FileRecord;
import dev.tidemark.http.ThrottledException;
import dev.tidemark.load.Site;
import dev.tidemark.model.CancelledException;
import dev.tidemark.model.Parallel;
import dev.tidemark.model.TidemarkException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes the files of one batch to the destination. A file that fails drops out alone. It knows nothing of the ledger. */
final class Copier {
    /** After every so many failures, the servers are asked whether any file has a chance. */
    private static final int FAILURES_BETWEEN_PROBES = 16;

    private final Ends ends;
    private final Lane lane;
    private final Path folder;
    private final Runnable safePoint;
    private final List<Item> items = new ArrayList<>();
    private final StandIns standIns;
    private final AtomicInteger failures = new AtomicInteger();

    enum State {
        WAITING(""),
        STAGED(""),
        EQUAL(""),
        COPIED("copied"),
        ADOPTED("already there"),
        UNCHANGED("with the same content"),
        REMOVED("removed"),
        FORGOTTEN("left, as the destination no longer has what was copied"),
        VANISHED("vanished"),
        MOVED_ON("still changing"),
        FAILED("failed");

        private final String words;

        State(String words) {
            this.words = words;
        }

        String words() {
            return words;
        }
    }

    /** How far one file has come. */
    record Standing(State state, Optional<FileRecord> record, Optional<TidemarkException> failure)
            implements Serializable {}

    static final class Item {
        private final Change change;
        private final Transfer transfer;
        private State state = State.WAITING;
        private Optional<FileRecord> record = Optional.empty();
        private Optional<TidemarkException> failure = Optional.empty();

        private Item(Change change, Transfer transfer) {
            this.change = change;
            this.transfer = transfer;
        }

        Change change() {
            return change;
        }

        Standing standing() {
            return new Standing(state, record, failure);
        }
    }

    private interface Step {
        State take(Item item) throws IOException;
    }

    /** The safe point may throw to stop the work. Any other failure that is thrown would meet every batch. */
    Copier(Ends ends, Lane lane, List<Change> changes, Path folder, Runnable safePoint) {
        this.ends = ends;
        this.lane = lane;
        this.folder = folder;
        this.safePoint = safePoint;
        standIns = new StandIns(lane.newFolders());
        var contents = new Contents(safePoint);
        changes.forEach(
                change -> items.add(new Item(change, new Transfer(ends, contents, change, folder, items.size()))));
    }

    void stage(boolean full) {
        try {
            Files.createDirectories(folder);
            standIns.makeFor(items.stream().map(Item::change));
            items.forEach(item -> standIns.of(item.change).ifPresent(item.transfer::stageIn));
            ends.target().stageDurably(() -> lane.copying().take(() -> stageEach(full)), this::staged);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** Takes the files that staging found at the destination already. */
    void adopt(Doubts doubts) {
        each(State.EQUAL, item -> {
            doubts.put(
                    item.change.folder(),
                    item.record.orElseThrow(),
                    () -> ends.target().adopt(item.change.path(), item.change.version()));
            return State.ADOPTED;
        });
    }

    /** Publishes from a machine that does not have the job's lock. */
    void upload() {
        each(State.STAGED, item -> {
            item.transfer.uploadUnlessOvertaken();
            return State.COPIED;
        });
    }

    void publish(Doubts doubts) {
        lane.naming().take(() -> {
            Set<String> whole = standIns.publish(in(State.STAGED).map(Item::change));
            items.stream()
                    .filter(item -> whole.contains(item.change.folder()))
                    .forEach(item -> item.state = State.COPIED);
            each(State.STAGED, item -> {
                doubts.put(
                        item.change.folder(),
                        item.record.orElseThrow(),
                        () -> ends.target().publish(item.transfer.staged(), item.change.path()));
                return State.COPIED;
            });
        });
    }

    void remove(Doubts doubts) {
        each(State.WAITING, item -> {
            item.record = Optional.of(FileRecord.forgetting(item.change.file().name()));
            if (item.transfer.judgeCopy() != Transfer.Verdict.EQUAL) {
                return State.FORGOTTEN;
            }
            doubts.remove(item.change, () -> ends.target().delete(item.change.path()));
            return State.REMOVED;
        });
    }

    /** Makes what was published and removed durable. */
    void flush() {
        try {
            ends.target()
                    .flushFolders(in(State.COPIED, State.ADOPTED, State.REMOVED)
                            .map(item -> item.change.folder())
                            .collect(Collectors.toSet()));
            standIns.flush();
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    List<Standing> standings() {
        return items.stream().map(Item::standing).toList();
    }

    /** Goes on from where a copier on another machine has come with the same files and folder. */
    void resume(List<Standing> standings) {
        for (int i = 0; i < items.size(); i++) {
            Item item = items.get(i);
            item.state = standings.get(i).state();
            item.record = standings.get(i).record();
            item.failure = standings.get(i).failure();
        }
        if (ends.source() instanceof LocalTree) {
            in(State.VANISHED, State.MOVED_ON).forEach(Copier::requireMovedOn);
        }
    }

    /** A file that only the other machine misses would be passed over in every run. */
    private static void requireMovedOn(Item item) {
        try {
            item.transfer.confirm();
        } catch (IOException alsoFromHere) {
            return;
        }
        throw Site.notShared("An executor does not see " + item.change.path() + " as this machine does");
    }

    private List<Path> staged() {
        return Stream.concat(in(State.STAGED).map(item -> item.transfer.staged()), standIns.paths().stream())
                .toList();
    }

    private void stageEach(boolean full) {
        boolean readsAhead = ends.source() instanceof LocalTree && ends.width() == 1;
        try (var ahead = new ReadAhead(
                readsAhead ? items.stream().map(item -> item.transfer).toList() : List.of())) {
            each(State.WAITING, item -> {
                ahead.reach(item.transfer.number());
                return stage(item, full);
            });
        }
    }

    private State stage(Item item, boolean full) throws IOException {
        try {
            Transfer.Verdict verdict = item.transfer.judge(full);
            item.record = Optional.of(item.transfer.prepare(verdict));
            if (verdict.needsCopy()) {
                return State.STAGED;
            }
            item.transfer.discard();
            return verdict == Transfer.Verdict.UNCHANGED ? State.UNCHANGED : State.EQUAL;
        } finally {
            item.transfer.release();
        }
    }

    private void each(State state, Step step) {
        Parallel.map(in(state).toList(), ends.width(), item -> {
            // Once a batch starts to appear it is finished, unless that means waiting for a server.
            if (state != State.STAGED || ends.copies().width() > 1) {
                safePoint.run();
            }
            item.state = attempt(item, step);
            return item;
        });
    }

    private State attempt(Item item, Step step) {
        try {
            return step.take(item);
        } catch (MovedOnException e) {
            item.transfer.discard();
            return e.vanished() && item.change.reason() != Reason.GONE ? State.VANISHED : State.MOVED_ON;
        } catch (CancelledException | ThrottledException e) {
            throw e;
        } catch (IOException | TidemarkException | InvalidPathException e) {
            if (Thread.currentThread().isInterrupted()) {
                throw CancelledException.interrupted();
            }
            return fail(item, e);
        }
    }

    private State fail(Item item, Exception cause) {
        item.transfer.discard();
        String path = item.change.path();
        item.failure = Optional.of(TidemarkException.because(
                item.change.reason() == Reason.GONE
                        ? "Cannot remove " + ends.copies().describe(path)
                        : "Cannot copy " + ends.source().describe(path),
                cause));
        if (failures.incrementAndGet() % FAILURES_BETWEEN_PROBES == 0) {
            ends.requireReachable();
        }
        return State.FAILED;
    }

    Stream<Item> in(State first, State... others) {
        Set<State> states = EnumSet.of(first, others);
        return items.stream().filter(item -> states.contains(item.state));
    }

    private TidemarkException cannotWrite(IOException cause) {
        return TidemarkException.because("Cannot write to " + ends.copies().root(), cause);
    }
}
