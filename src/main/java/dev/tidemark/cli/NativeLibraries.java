package dev.tidemark.cli;

import com.github.luben.zstd.util.ZstdVersion;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Points SQLite, Snappy, Zstandard and JNA to the native libraries that the build has unpacked. Otherwise each unpacks its
 * own into the temporary folder at every start, where a killed process leaves it.
 */
final class NativeLibraries {
    private NativeLibraries() {}

    static void useKeptCopies() {
        if (!System.getProperty("os.name").equals("Linux")) {
            return;
        }
        Path kept = program().resolveSibling("lib/native");
        String processor = System.getProperty("os.arch");
        String linux = "native/Linux/" + (processor.equals("amd64") ? "x86_64" : processor);
        point("org.sqlite.lib.path", kept.resolve("org/sqlite/" + linux));
        point("org.xerial.snappy.lib.path", kept.resolve("org/xerial/snappy/" + linux));
        pointJna(kept.resolve("com/sun/jna/linux-" + (processor.equals("amd64") ? "x86-64" : processor)));
        // Its name has the version, and an earlier build may have left another.
        point("ZstdNativePath", kept.resolve("linux/%s/libzstd-jni-%s.so".formatted(processor, ZstdVersion.VERSION)));
    }

    private static void pointJna(Path library) {
        point("jna.boot.library.path", library);
        if (Files.exists(library)) {
            // Or it makes a folder to unpack into all the same, and prints a stack trace where it cannot.
            System.getProperties().putIfAbsent("jna.nounpack", "true");
        }
        // Or it starts ldconfig, to list folders that the system's loader searches anyway.
        System.getProperties().putIfAbsent("jna.platform.library.path", "");
    }

    private static void point(String property, Path library) {
        if (Files.exists(library)) {
            System.getProperties().putIfAbsent(property, library.toString());
        }
    }

    private static Path program() {
        try {
            return Path.of(Main.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
