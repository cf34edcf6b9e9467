package dev.weir.fetch.http;

import dev.weir.event.Reason;
import dev.weir.fetch.ExhaustedResource;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailures;
import dev.weir.fetch.body.BodyBuffer;
import dev.weir.fetch.body.ReadDeadline;
import dev.weir.fetch.body.ResponseBody;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.io.IOException;
import java.nio.file.Files;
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

  /** Reads nothing yet. {@code opened} learns what to close if the request is cancelled. */
  static Response open(FetchRequest fetch, FetchContext context, Consumer<BodyBuffer> opened)
      throws FetchException {
    if (!fetch.trusted()) {
      throw new FetchException(
          FetchFailures.permanent(
              Reason.BLOCKED_ADDRESS,
              "a file: URL is read only where the input of weir run or weir try names it"));
    }
    Path path = fetch.url().file();
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      if (!file.isRegularFile()) {
        // Opening a pipe could block for ever, and it could not be read again after a crash.
        throw new FetchException(
            FetchFailures.permanent(
                Reason.CONNECT,
                path
                    + (file.isDirectory()
                        ? " is a folder, not a file"
                        : " is not a regular file")));
      }
      BodyBuffer buffer =
          BodyBuffer.of(context.budget(), context.budget().open(path), 0, file.size());
      opened.accept(buffer);
      ReadDeadline deadline = new ReadDeadline(context.settings().timeout(), 0);
      ResponseBody body =
          new ResponseBody(
              buffer,
              List.of(),
              fetch.delivery() != FetchRequest.Delivery.DOWNLOAD,
              file.size() <= BodyBuffer.LARGE || fetch.delivery() == FetchRequest.Delivery.WHOLE,
              context.settings().maxBody(),
              deadline,
              UnaryOperator.identity());
      String version = file.size() + " " + file.lastModifiedTime();
      HttpHeaders headers = new DefaultHttpHeaders().set(HttpHeaderNames.ETAG, version);
      String type = type(path);
      if (type != null) {
        headers.set(HttpHeaderNames.CONTENT_TYPE, type);
      }
      return new Response(fetch, fetch.url(), 200, headers, body);
    } catch (FetchException e) {
      throw e;
    } catch (IOException e) {
      ExhaustedResource shortage = ExhaustedResource.of(e);
      throw new FetchException(
          shortage == null
              ? FetchFailures.permanent(Reason.CONNECT, FetchFailures.unreadable(path, e))
              : shortage.failure());
    }
  }

  /** The type that a web server would give the file. */
  private static @Nullable String type(Path path) {
    String name = path.toString().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    return TYPES.get(name.substring(name.lastIndexOf('.') + 1));
  }
}
