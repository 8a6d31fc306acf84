package dev.tidemark.files;

import dev.tidemark.config.FilesSpec;
import dev.tidemark.config.JobConfig;
import dev.tidemark.config.Place;
import dev.tidemark.control.JobLock;
import dev.tidemark.load.Workspace;
import dev.tidemark.model.TidemarkException;
import dev.tidemark.model.UsageException;
import dev.tidemark.store.Location;
import dev.tidemark.store.Stores;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The source and destination of one job, and the rules that keep either from spilling into the other or into the home. */
final class Ends {
    private static final String STAGING_PREFIX = ".tidemark-";

    private final Terms terms;
    private final Tree source;
    private final Tree copies;
    private final Target target;
    private final Location home;
    private final String ledgerKey;
    private final String staging;
    private final Set<String> notRead;
    private final Set<String> notWritten;
    private final Set<String> stagingOfOthers;

    /** All that it takes to make the same ends on another machine. */
    record Terms(String job, FilesSpec spec, Path home, List<String> allJobs) implements Serializable {}

    Ends(Workspace workspace, String job, FilesSpec spec) {
        this(
                workspace.stores(),
                new Terms(
                        job,
                        spec,
                        workspace.config().home(),
                        workspace.config().jobs().stream().map(JobConfig::name).toList()));
    }

    Ends(Stores stores, Terms terms) {
        this.terms = terms;
        String job = terms.job();
        FilesSpec spec = terms.spec();
        source = tree(stores, spec.from());
        copies = tree(stores, spec.to());
        ledgerKey = ledgerKey(spec);
        staging = stagingName(job)
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        target = copies instanceof LocalTree local ? new LocalTarget(local, staging) : new StoreTarget(copies.root());
        home = stores.open(Place.local(terms.home()));
        notRead = inside(source.root(), copies.root(), home);
        notWritten = inside(copies.root(), source.root(), home);
        if (inside(source.root(), copies.root()).contains("")) {
            throw new UsageException(
                    "The job %s would copy %s onto itself. Change `from` or `to`.".formatted(job, source.root()));
        }
        stagingOfOthers = terms.allJobs().stream()
                .filter(name -> !name.equals(job))
                .map(this::stagingName)
                .collect(Collectors.toSet());
    }

    /** A ledger belongs to a source and a destination, not to a job's name. */
    static String ledgerKey(FilesSpec spec) {
        return Stream.of(spec.from(), spec.to())
                .map(place -> place.toString().replaceFirst("(?<=.)/+$", ""))
                .collect(Collectors.joining(" -> "));
    }

    Terms terms() {
        return terms;
    }

    Tree source() {
        return source;
    }

    /** The destination, for reading. */
    Tree copies() {
        return copies;
    }

    Target target() {
        return target;
    }

    boolean hasHomeInDestination() {
        return !inside(copies.root(), home).isEmpty();
    }

    int width() {
        return Math.max(source.width(), copies.width());
    }

    /** Fails if the source is not there, or a server does not answer. The destination need not exist yet. */
    void requireReachable() {
        source.requireReachable();
        copies.root().store().stat(copies.root().child(STAGING_PREFIX).path());
    }

    /** Whether a folder of the source is the destination, the home or some job's staging area. */
    boolean isOwn(String parent, String name) {
        return name.startsWith(STAGING_PREFIX) || notRead.contains(parent + name + "/");
    }

    void requireWritable(String path) throws IOException {
        if (leadsOut(path)) {
            throw new IOException("its name could lead out of the destination, so rename it or add it to `exclude`");
        }
        for (String folder : notWritten) {
            if (!folder.isEmpty() && path.startsWith(folder)) {
                throw new IOException(
                        "its copy would land in the job's own source or home, so rename it or add it to `exclude`");
            }
        }
    }

    /**
     * Deletes what this and earlier runs of the job have staged in the destination, also under an earlier name. A run that
     * was only frozen then has nothing left to publish.
     */
    void sweep(JobLock lock) throws IOException {
        if (copies instanceof LocalTree local && Files.isDirectory(local.folder())) {
            FileUtils.deleteDirectory(local.folder().resolve(staging).toFile());
            String prefix = STAGING_PREFIX + digest(ledgerKey);
            try (DirectoryStream<Path> areas = Files.newDirectoryStream(
                    local.folder(), path -> path.getFileName().toString().startsWith(prefix))) {
                for (Path area : areas) {
                    if (stagingOfOthers.stream().noneMatch(area.getFileName().toString()::startsWith)) {
                        // Only now is it certain that the area is not a later run's.
                        lock.confirm();
                        FileUtils.deleteDirectory(area.toFile());
                    }
                }
            }
        }
    }

    /** Some servers take a backslash for a slash. */
    private static boolean leadsOut(String path) {
        String enclosed = "/" + path + "/";
        return enclosed.contains("//")
                || enclosed.contains("/./")
                || enclosed.replace('\\', '/').contains("/../")
                || path.indexOf('\0') >= 0;
    }

    private String stagingName(String job) {
        return STAGING_PREFIX + digest(ledgerKey) + digest(job);
    }

    private static String digest(String text) {
        return HexFormat.of().toHexDigits(text.hashCode());
    }

    private static Tree tree(Stores stores, Place place) {
        Location root = stores.open(place);
        return LocalTree.of(root).map(Tree.class::cast).orElseGet(() -> new StoreTree(root, place.width()));
    }

    /** The paths, from an outer folder, of those others that lie in it. */
    private static Set<String> inside(Location outer, Location... others) {
        String start = canonical(outer);
        return Stream.of(others)
                .filter(other -> other.store().equals(outer.store()))
                .map(Ends::canonical)
                .filter(path -> path.startsWith(start))
                .map(path -> path.substring(start.length()))
                .collect(Collectors.toSet());
    }

    private static String canonical(Location folder) {
        try {
            Optional<Path> local = folder.store().localPath(folder.path());
            return new Location(
                            folder.store(),
                            local.isPresent() ? local.get().toFile().getCanonicalPath() : folder.path())
                    .child("")
                    .path();
        } catch (IOException e) {
            throw TidemarkException.because("Cannot find " + folder, e);
        }
    }
}
