package dev.tidemark.control;

import java.util.List;

/**
 * The table {@code file_doubt}: what a run did to a destination after it may have lost its lock. It could have undone a
 * later run's work, so the next run takes these records into the ledger, and copies what then differs from the source.
 */
public final class FileDoubts {
    private final Control control;
    private final String key;

    FileDoubts(Control control, String key) {
        this.control = control;
        this.key = key;
    }

    /** The one write that needs no lock. */
    public void raise(String folder, List<FileRecord> records) {
        control.unguarded()
                .sql("INSERT INTO file_doubt (ledger, folder, page) VALUES (?, ?, ?)")
                .params(key, folder, FilePage.of(records).bytes())
                .update();
    }

    public boolean exist() {
        return control.exists("SELECT 1 FROM file_doubt WHERE ledger = ? LIMIT 1", key);
    }

    /** Call it before the ledger is read, while no batch is under way. */
    public void takeIntoLedger() {
        FileLedger ledger = control.files(key);
        for (FileLedger.Row row :
                ledger.pages("SELECT id, folder, page FROM file_doubt WHERE ledger = ? ORDER BY id", key)) {
            ledger.takeFrom("file_doubt", row, row.page().records());
        }
    }
}
