package dev.tidemark.store;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Files that are not data, told by their paths. A path is relative to the folder that the user named. */
public final class Litter {
    private static final Set<String> UNFINISHED_ENDINGS =
            Set.of("part", "partial", "tmp", "crdownload", "filepart", "_copying_");
    private static final Pattern HIDDEN = Pattern.compile("(?:^|/)(?:\\.|__MACOSX/|_delta_log/|_spark_metadata/)");
    private static final Pattern MARKER = Pattern.compile(
            "(?i)(?:^|/)(?:_SUCCESS|_DONE|_READY|_(?:common_)?metadata|_(?:started|committed)_\\w+|Thumbs\\.db|desktop\\.ini|[^/]*_\\$folder\\$)\\z");

    private Litter() {}

    /** Whether its writer will rename or remove it when done. No kind of job takes such a file. */
    public static boolean isUnfinished(String path) {
        // Without a pattern, which would cost more than listing the file does.
        String lower = "/" + path.toLowerCase(Locale.ROOT);
        int name = lower.lastIndexOf('/') + 1;
        int dot = lower.lastIndexOf('.');
        return (dot >= name && UNFINISHED_ENDINGS.contains(lower.substring(dot + 1)))
                || lower.startsWith("~$", name)
                || lower.startsWith(".~lock.", name)
                || lower.contains("/_temporary/");
    }

    /** Whether it is unfinished, hidden or a marker, and so holds no rows. */
    static boolean isLitter(String path) {
        return isUnfinished(path)
                || HIDDEN.matcher(path).find()
                || MARKER.matcher(path).find();
    }
}
