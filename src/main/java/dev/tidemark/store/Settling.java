package dev.tidemark.store;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;

/** Tells files that have been still for a while from those that may be being written. */
public final class Settling {
    /** A time further ahead than this was set by hand, and says nothing of when the file was written. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

    private final Clock clock;

    public Settling(Clock clock) {
        this.clock = clock;
    }

    public boolean areStill(Collection<Entry> entries, Duration settle) {
        return remaining(entries, settle).isZero();
    }

    /** How long until all have been still for {@code settle}, if none is touched again. Zero if they have. */
    public Duration remaining(Collection<Entry> entries, Duration settle) {
        if (settle.isZero()) {
            return Duration.ZERO;
        }
        Instant now = clock.instant();
        return entries.stream()
                .flatMap(entry -> entry.changed().or(entry::modified).stream())
                .map(touched -> remaining(touched, settle, now))
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }

    /** The same for one file. */
    public Duration remaining(Instant touched, Duration settle) {
        return settle.isZero() ? Duration.ZERO : remaining(touched, settle, clock.instant());
    }

    private static Duration remaining(Instant touched, Duration settle, Instant now) {
        if (!touched.isBefore(now.plus(CLOCK_SKEW))) {
            return Duration.ZERO;
        }
        Instant still = touched.plus(settle);
        return still.isAfter(now) ? Duration.between(now, still) : Duration.ZERO;
    }
}
