package dev.tidemark.control;

import java.util.List;
import java.util.function.BiFunction;

/** The table {@code file_intent}: the records that a job's batches are to add to a ledger, once they have done the work. */
public final class FileIntents {
    private final Control control;
    private final String key;
    private final String job;

    FileIntents(Control control, String key, String job) {
        this.control = control;
        this.key = key;
        this.job = job;
    }

    public void declare(String batch, List<FileLedger.Addition> additions) {
        control.inTransaction(() -> control.batch(
                "INSERT INTO file_intent (ledger, job, batch, folder, page) VALUES (?, ?, ?, ?, ?)",
                additions,
                each -> Cells.row(
                        key,
                        job,
                        batch,
                        each.folder(),
                        FilePage.of(each.records()).bytes())));
    }

    public void dismiss(String batch) {
        control.sql("DELETE FROM file_intent WHERE ledger = ? AND job = ? AND batch = ?")
                .params(key, job, batch)
                .update();
    }

    /**
     * Takes into the ledger what earlier runs did and did not record. Call it while no batch is under way.
     *
     * @param done gives those of a folder's records that the destination bears out
     */
    public void settle(BiFunction<String, List<FileRecord>, List<FileRecord>> done) {
        FileLedger ledger = control.files(key);
        for (FileLedger.Row row : ledger.pages(
                "SELECT id, folder, page FROM file_intent WHERE ledger = ? AND job = ? ORDER BY id", key, job)) {
            ledger.takeFrom(
                    "file_intent", row, done.apply(row.folder(), row.page().records()));
        }
    }
}
