package albedo;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;

/** Loads the native libraries that the jar carries, or else those on {@code java.library.path}. */
final class Loader {
    private static final String LIBRARY = "albedo_java";
    private static final String FOLDER = "native/" + System.getProperty("os.name").toLowerCase(Locale.ROOT) + "-"
        + System.getProperty("os.arch").replace("amd64", "x86_64") + "/";

    private Loader() {}

    @SuppressWarnings("restricted")
    static void load() {
        try (InputStream index = Loader.class.getResourceAsStream(FOLDER + "index")) {
            if (index == null) {
                System.loadLibrary(LIBRARY);
                return;
            }
            Path folder = Files.createTempDirectory("albedo").toAbsolutePath();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder), "albedo clean-up"));
            for (String name : new String(index.readAllBytes(), StandardCharsets.UTF_8).lines().toList()) {
                try (InputStream file = Loader.class.getResourceAsStream(FOLDER + name)) {
                    Files.createDirectories(folder.resolve(name).getParent());
                    Files.copy(file, folder.resolve(name));
                }
            }
            System.load(folder.resolve(System.mapLibraryName(LIBRARY)).toString());
        } catch (IOException error) {
            throw new UncheckedIOException("cannot unpack Albedo's native libraries into java.io.tmpdir", error);
        }
    }

    private static void delete(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
