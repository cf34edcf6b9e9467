package dev.weir.page.browser.devtools;

import dev.weir.event.Request;
import dev.weir.fetch.http.Cookies;
import dev.weir.url.Url;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Makes the requests of one rendered page. */
public interface Network {
  /** What the requests of one page may send and receive in all. */
  long MOST_BYTES = 64 << 20;

  /**
   * Never blocks. The result fails with a {@link RenderException} if there is no response.
   * Cancelling it stops the request.
   *
   * @param onSent runs once the request has had its turn
   */
  CompletableFuture<Reply> load(Ask ask, Runnable onSent);

  /** What a request is for. */
  enum Purpose {
    /** A document that replaces the page. */
    PAGE,
    FRAME,
    SCRIPT,
    STYLE,
    /** What a script asks for. */
    DATA,
    /** An image, a font or a media file. */
    EXTRA
  }

  /**
   * A request as the browser would send it.
   *
   * @param from the origins of the documents that may be behind it
   */
  record Ask(Purpose purpose, Url url, Request request, Cookies cookies, Set<Url> from) {}

  /**
   * A response with its body decoded.
   *
   * @param failure set if the status says that there is no page or data
   * @param cookies to set beside those of the headers, as for a response from the cache
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never changed or compared.
  record Reply(
      int status,
      HttpHeaders headers,
      byte[] body,
      @Nullable RenderException failure,
      List<Cookies.Item> cookies) {
    /** A response that has not failed, and sets no further cookies. */
    public static Reply of(int status, HttpHeaders headers, byte[] body) {
      return new Reply(status, headers, body, null, List.of());
    }
  }
}
