package dev.weir.fetch;

import dev.weir.event.Reason;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Serves a {@code file} URL as if it were a response. */
final class LocalFile {
  private static final Map<String, String> TYPES =
      Map.of(
          "html",
          "text/html",
          "htm",
          "text/html",
          "xml",
          "application/xml",
          "json",
          "application/json");

  private LocalFile() {}

  /** Reads nothing yet. {@code opened} learns what to close if the call is cancelled. */
  static Outcome open(Fetch fetch, FetchSettings settings, SpoolRoom room, Consumer<Spool> opened) {
    if (!fetch.trusted()) {
      return Failures.lasting(
          Reason.BLOCKED_ADDRESS,
          "a file: URL is read only where the input of weir run or weir try names it");
    }
    Path path = fetch.url().file();
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      if (!file.isRegularFile()) {
        // Opening a pipe could block for ever, and it could not be read again after a crash.
        return Failures.lasting(
            Reason.CONNECT,
            path + (file.isDirectory() ? " is a folder, not a file" : " is not a regular file"));
      }
      Spool spool = Spool.of(room, room.open(path), file.size());
      opened.accept(spool);
      Patience patience = new Patience(settings.timeout(), 0);
      Body body =
          new Body(
              spool,
              List.of(),
              file.size() <= Spool.LARGE || fetch.delivery() == Fetch.Delivery.WHOLE,
              settings.maxBody(),
              patience,
              UnaryOperator.identity());
      String version = file.size() + " " + file.lastModifiedTime();
      return new Outcome.Response(200, type(path), fetch.cookies(), version, body);
    } catch (IOException e) {
      Shortage shortage = Shortage.of(e);
      return shortage == null
          ? Failures.lasting(Reason.CONNECT, unreadable(path, e))
          : shortage.failure();
    }
  }

  /** The type that a web server would give the file. */
  private static @Nullable String type(Path path) {
    String name = path.toString().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    return TYPES.get(name.substring(name.lastIndexOf('.') + 1));
  }

  static String unreadable(Path path, IOException error) {
    if (error instanceof NoSuchFileException) {
      return "there is no file " + path;
    }
    return "cannot read "
        + path
        + ": "
        + (error instanceof AccessDeniedException ? "permission denied" : Failures.words(error));
  }
}
