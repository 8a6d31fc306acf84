package dev.tidemark.control;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The last-modified ledger: which version of each file has been copied. A batch appends a page to each folder that it
 * touched, so recording costs the same in a folder of any size.
 */
public final class FileLedger {
    private static final String INSERT =
            "INSERT INTO file_ledger (ledger, folder, file_count, page) VALUES (?, ?, ?, ?)";

    private final Control control;
    private final String key;

    /** A stored page. */
    public record Row(long id, String folder, FilePage page) {}

    /**
     * Up to a page of records to add to a folder.
     *
     * @param growth by how many files the ledger grows with them
     */
    public record Addition(String folder, List<FileRecord> records, int growth) {}

    /**
     * How a copy stands.
     *
     * @param newest the latest last-modified time that has been copied
     */
    public record Standing(long files, long pending, Optional<Instant> loadedAt, Optional<Instant> newest) {}

    FileLedger(Control control, String key) {
        this.control = control;
        this.key = key;
    }

    /** The pages of every folder, oldest first. */
    public Map<String, List<Row>> folders() {
        return pages("SELECT id, folder, page FROM file_ledger WHERE ledger = ?", key).stream()
                .sorted(Comparator.comparingLong(Row::id))
                .collect(Collectors.groupingBy(Row::folder));
    }

    public FolderLedger folder(String folder) {
        return new FolderLedger(pages(
                "SELECT id, folder, page FROM file_ledger WHERE ledger = ? AND folder = ? ORDER BY id", key, folder));
    }

    public void add(List<Addition> additions) {
        control.inTransaction(() -> control.batch(
                INSERT,
                additions,
                each -> Cells.row(
                        key,
                        each.folder(),
                        each.growth(),
                        FilePage.of(each.records()).bytes())));
    }

    /** Rewrites a folder without its overridden records, if that is worth it. Pages added since it was read still win. */
    public void tidy(FolderLedger folder) {
        if (!folder.isWasteful()) {
            return;
        }
        List<Row> rows = folder.rows();
        control.inTransaction(() -> {
            // An update, to lock the rows that it counts.
            int present = control.sql(
                            "UPDATE file_ledger SET file_count = file_count WHERE ledger = ? AND folder = ? AND id <= ?")
                    .params(key, rows.get(0).folder(), rows.get(rows.size() - 1).id())
                    .update();
            // Otherwise a job that shares the ledger has come first.
            if (present == rows.size()) {
                rewrite(rows.iterator(), folder.records().iterator());
            }
        });
    }

    public void clear() {
        control.sql("DELETE FROM file_ledger WHERE ledger = ?").param(key).update();
    }

    /** Sets how many files are waiting to be copied. */
    public void expect(long pending) {
        control.sql(
                        "INSERT INTO file_progress (ledger, pending) VALUES (?, ?) ON CONFLICT (ledger) DO UPDATE SET pending = excluded.pending")
                .params(key, pending)
                .update();
    }

    /** Notes that some files wait no longer. */
    public void advance(long files) {
        control.sql("UPDATE file_progress SET pending = pending - ? WHERE ledger = ?")
                .params(files, key)
                .update();
    }

    public void delivered(Instant now, long newest) {
        control.sql(
                        "UPDATE file_progress SET loaded_at = ?, newest = CASE WHEN newest > ? THEN newest ELSE ? END WHERE ledger = ?")
                .params(Cells.of(now), newest, newest, key)
                .update();
    }

    /** One of the files whose loss the last run did not believe. */
    public Optional<String> missed() {
        return control.sql("SELECT missed FROM file_progress WHERE ledger = ? AND missed IS NOT NULL")
                .param(key)
                .query((row, number) -> row.getString(1))
                .optional();
    }

    public void miss(Optional<String> path) {
        control.sql("UPDATE file_progress SET missed = nullif(?, '') WHERE ledger = ?")
                .params(path.orElse(""), key)
                .update();
    }

    /** Nothing before the first run. */
    public Optional<Standing> standing() {
        return control.sql("""
                SELECT *, (SELECT coalesce(sum(file_count), 0) FROM file_ledger WHERE ledger = ?) AS files
                FROM file_progress WHERE ledger = ?""")
                .params(key, key)
                .query((row, number) -> new Standing(
                        row.getLong("files"),
                        Math.max(0, row.getLong("pending")),
                        Cells.time(row, "loaded_at"),
                        Cells.number(row, "newest").map(Instant.EPOCH::plusNanos)))
                .optional();
    }

    public FileFailures failures() {
        return new FileFailures(control, key);
    }

    public FileDoubts doubts() {
        return new FileDoubts(control, key);
    }

    public FileIntents intents(String job) {
        return new FileIntents(control, key, job);
    }

    /** The pages that a query of {@code id, folder, page} selects. */
    List<Row> pages(String query, Object... parameters) {
        return control.sql(query)
                .params(parameters)
                .query((row, number) -> read(row))
                .list();
    }

    /** Adds records in place of a row of another table, unless another run has done so. */
    void takeFrom(String table, Row row, List<FileRecord> records) {
        FolderLedger known = folder(row.folder());
        int growth = records.stream()
                .mapToInt(file ->
                        (file.isForgetting() ? 0 : 1) - (known.see(file.name()).isPresent() ? 1 : 0))
                .sum();
        control.inTransaction(() -> {
            if (control.sql("DELETE FROM " + table + " WHERE id = ?")
                                    .param(row.id())
                                    .update()
                            == 1
                    && !records.isEmpty()) {
                add(List.of(new Addition(row.folder(), records, growth)));
            }
        });
    }

    private void rewrite(Iterator<Row> rows, Iterator<FileRecord> records) {
        while (records.hasNext()) {
            List<FileRecord> page = new ArrayList<>();
            while (records.hasNext() && page.size() < FilePage.MAX_RECORDS) {
                page.add(records.next());
            }
            control.sql("UPDATE file_ledger SET file_count = ?, page = ? WHERE id = ?")
                    .params(page.size(), FilePage.of(page).bytes(), rows.next().id())
                    .update();
        }
        rows.forEachRemaining(row -> control.sql("DELETE FROM file_ledger WHERE id = ?")
                .param(row.id())
                .update());
    }

    private static Row read(ResultSet row) throws SQLException {
        return new Row(row.getLong(1), row.getString(2), new FilePage(row.getBytes(3)));
    }
}
