package dev.weir.page.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Fault;
import dev.weir.event.Flag;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.Units;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import dev.weir.fetch.body.ResponseBody;
import dev.weir.fetch.http.Response;
import dev.weir.stage.store.JobKeys;
import dev.weir.url.Url;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.metadata.TikaCoreProperties;
import org.apache.tika.mime.MimeType;
import org.apache.tika.mime.MimeTypeException;
import org.apache.tika.mime.MimeTypes;
import org.apache.tika.parser.ParseContext;
import org.jspecify.annotations.Nullable;

/**
 * The folder of {@code --files}. A file is named by the hash of its content, so saving it twice is
 * harmless and no page can choose its path. It is written under another name first, so a file that
 * has its name is whole. Several processes may share the folder.
 */
public record FileFolder(Path root, long maxFile) {
  private static final String PARTIAL = ".partial";
  private static final int BUFFER = 64 * 1024;

  /**
   * Makes the folder, and deletes the partial files that no living process has locked. Call it
   * before any download.
   */
  public static void prepare(Path root) throws IOException {
    Path partial = Files.createDirectories(root.resolve(PARTIAL));
    if (!Files.isWritable(root) || !Files.isWritable(partial)) {
      throw new AccessDeniedException(root.toString());
    }
    try (Stream<Path> files = Files.list(partial)) {
      for (Path file : files.toList()) {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE);
            FileLock lock = channel.tryLock()) {
          if (lock != null) {
            Files.delete(file);
          }
        } catch (NoSuchFileException finished) {
          // Its owner has just given it its name.
        }
      }
    }
  }

  /**
   * Reads a body to its end. A fault of the folder is Weir's own, so the page waits until it has
   * passed.
   */
  Download download(Response response) throws IOException {
    ResponseBody body = response.body();
    checkSize(body.decodedLength());
    Download download = new Download(response);
    try {
      InputStream in = body.stream();
      byte[] buffer = new byte[BUFFER];
      for (int count; (count = in.read(buffer)) >= 0; ) {
        download.append(buffer, count);
      }
      return download;
    } catch (IOException | RuntimeException e) {
      download.close();
      throw e;
    }
  }

  private void checkSize(long bytes) {
    if (bytes > maxFile) {
      throw new Fault(
          Reason.TOO_LARGE,
          "the file is larger than %s; raise %s to save it"
              .formatted(Units.showSize(maxFile), Flag.MAX_FILE));
    }
  }

  /** A body on the disk, which is deleted unless {@link #keep} is called. For one thread. */
  final class Download implements AutoCloseable {
    private final Response response;
    private final Path partial = root.resolve(PARTIAL).resolve(UUID.randomUUID().toString());
    private final MessageDigest hash = JobKeys.sha256();
    private final FileChannel channel;
    private long size;
    private @Nullable JsonNode kept;

    private Download(Response response) throws FetchException {
      this.response = response;
      try {
        Files.createDirectories(root.resolve(PARTIAL));
        channel =
            FileChannel.open(
                partial,
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE);
      } catch (IOException e) {
        throw unwritable(e);
      }
    }

    private void append(byte[] bytes, int count) throws FetchException {
      checkSize(size + count);
      hash.update(bytes, 0, count);
      try {
        if (size == 0) {
          channel.lock();
        }
        for (ByteBuffer rest = ByteBuffer.wrap(bytes, 0, count); rest.hasRemaining(); ) {
          size += channel.write(rest);
        }
      } catch (IOException e) {
        throw unwritable(e);
      }
    }

    long size() {
      return size;
    }

    /** Up to so many bytes from its start. */
    byte[] start(int count) throws FetchException {
      try {
        return Channels.newInputStream(channel.position(0)).readNBytes(count);
      } catch (IOException e) {
        throw unwritable(e);
      }
    }

    /** Makes it durable under its name, and describes it. */
    JsonNode keep() {
      if (kept == null) {
        String sha256 = HexFormat.of().formatHex(hash.digest());
        String type = mediaType(response.contentType());
        String path = sha256.substring(0, 2) + "/" + sha256 + extension(type, response.url());
        try {
          channel.force(true);
          Path folder = Files.createDirectories(root.resolve(sha256.substring(0, 2)));
          Files.move(partial, root.resolve(path), StandardCopyOption.ATOMIC_MOVE);
          for (Path changed : List.of(folder, root)) {
            try (FileChannel entries = FileChannel.open(changed)) {
              entries.force(true);
            }
          }
        } catch (IOException e) {
          throw new CompletionException(unwritable(e));
        }
        kept =
            Json.object()
                .put("path", path)
                .put("bytes", size)
                .put("sha256", sha256)
                .put("type", type);
      }
      return kept;
    }

    private FetchException unwritable(IOException cause) {
      FetchFailure failure =
          FetchFailures.local(
              Reason.TOO_LARGE,
              "a file cannot be saved in " + root + ": " + FetchFailures.rootMessage(cause));
      return new FetchException(
          failure.with(
              failure.message(), failure.blame(), response.request().request().isRepeatable()));
    }

    @Override
    public void close() throws FetchException {
      try (channel) {
        Files.deleteIfExists(partial);
      } catch (IOException e) {
        throw unwritable(e);
      }
    }
  }

  private static @Nullable String mediaType(@Nullable String contentType) {
    String type =
        contentType == null ? "" : contentType.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
    return type.matches("[\\w.+-]{1,100}/[\\w.+-]{1,100}") ? type : null;
  }

  private static String typeOfName(String name) {
    Metadata about = new Metadata();
    about.set(
        TikaCoreProperties.RESOURCE_NAME_KEY,
        "file" + name.substring(Math.max(0, name.lastIndexOf('.'))).replaceAll("[^\\w.]", "_"));
    return Uncheck.get(
            () -> MimeTypes.getDefaultMimeTypes().detect(null, about, new ParseContext()))
        .toString();
  }

  /**
   * Always one from Tika's table: that of the type or, if the type says nothing, of the URL's last
   * word.
   */
  private static String extension(@Nullable String type, Url url) {
    String name = url.isFile() ? url.toString() : String.join("/", url.http().pathSegments());
    for (String candidate : Stream.of(type, typeOfName(name)).filter(Objects::nonNull).toList()) {
      try {
        MimeType known =
            candidate.endsWith("octet-stream")
                ? null
                : MimeTypes.getDefaultMimeTypes().getRegisteredMimeType(candidate);
        if (known != null && !known.getExtension().isEmpty()) {
          return known.getExtension();
        }
      } catch (MimeTypeException misspelt) {
        // It names no extension, then.
      }
    }
    return ".bin";
  }
}
