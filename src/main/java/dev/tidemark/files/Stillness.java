package dev.tidemark.files;

import static java.util.Objects.requireNonNull;

import dev.tidemark.control.FileVersion;
import dev.tidemark.load.YoungFiles;
import dev.tidemark.model.CancelledException;
import dev.tidemark.store.Entry;
import dev.tidemark.store.Settling;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;

/** Tells which files a run may take: those that have been still for {@code settle}, or will have after its one short wait. */
final class Stillness {
    private final Tree tree;
    private final Duration settle;
    private final Settling settling;
    private final YoungFiles young;
    private final AtomicReference<Instant> youngest = new AtomicReference<>(Instant.EPOCH);

    Stillness(Tree tree, Optional<Duration> settle, Clock clock) {
        this.tree = tree;
        this.settle = settle.orElse(tree.root().store().settleTime());
        settling = new Settling(clock);
        young = new YoungFiles(clock);
    }

    boolean isStill(FileVersion version) {
        return remaining(version).isZero();
    }

    /** If so, {@link #await} waits for it. */
    boolean isWorthWaitingFor(FileVersion version) {
        Duration wait = remaining(version);
        if (wait.compareTo(YoungFiles.PATIENCE) > 0) {
            return false;
        }
        if (!wait.isZero()) {
            youngest.accumulateAndGet(tree.touched(version), BinaryOperator.maxBy(Comparator.naturalOrder()));
        }
        return true;
    }

    /** A file that is written to meanwhile is no longer the version listed, and so is not copied. */
    void await() {
        young.await(touchedAt(requireNonNull(youngest.get())), settle);
        if (Thread.currentThread().isInterrupted()) {
            throw CancelledException.interrupted();
        }
    }

    private Duration remaining(FileVersion version) {
        return settling.remaining(tree.touched(version), settle);
    }

    private static List<Entry> touchedAt(Instant time) {
        return List.of(new Entry("", OptionalLong.empty(), Optional.of(time), Optional.empty(), Optional.empty()));
    }
}
