package dev.tidemark.files;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The folders that one batch fills in place of {@link NewFolders}. */
final class StandIns {
    private record StandIn(Path path, long files) {}

    private final Optional<NewFolders> newFolders;

    /** A folder comes before those in it, which would make it. */
    private final SortedMap<String, StandIn> byFolder = new TreeMap<>();

    StandIns(Optional<NewFolders> newFolders) {
        this.newFolders = newFolders;
    }

    void makeFor(Stream<Change> changes) throws IOException {
        if (newFolders.isEmpty()) {
            return;
        }
        for (Map.Entry<String, Long> folder : countByFolder(changes).entrySet()) {
            newFolders
                    .get()
                    .standInFor(folder.getKey(), folder.getValue())
                    .ifPresent(path -> byFolder.put(folder.getKey(), new StandIn(path, folder.getValue())));
        }
    }

    Optional<Path> of(Change change) {
        return Optional.ofNullable(byFolder.get(change.folder())).map(StandIn::path);
    }

    List<Path> paths() {
        return byFolder.values().stream().map(StandIn::path).toList();
    }

    /** Gives the folders that have appeared. None has if a file dropped out of it, as that may have left a part behind. */
    Set<String> publish(Stream<Change> staged) {
        Map<String, Long> ready = countByFolder(staged);
        Set<String> appeared = new HashSet<>();
        byFolder.forEach((folder, standIn) -> {
            if (ready.getOrDefault(folder, 0L) == standIn.files()
                    && newFolders.orElseThrow().publish(standIn.path(), standIn.files(), folder)) {
                appeared.add(folder);
            }
        });
        return appeared;
    }

    /** Makes it durable that they have left the home. */
    void flush() throws IOException {
        if (!byFolder.isEmpty()) {
            newFolders.orElseThrow().flush();
        }
    }

    private static Map<String, Long> countByFolder(Stream<Change> changes) {
        return changes.collect(Collectors.groupingBy(Change::folder, Collectors.counting()));
    }
}
