package dev.weir.fetch.http;

import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailures;
import dev.weir.fetch.body.BodyBuffer;
import dev.weir.fetch.body.ReadDeadline;
import dev.weir.fetch.body.ResponseBody;
import dev.weir.fetch.http.FetchRequest.Delivery;
import dev.weir.fetch.wire.Framing;
import dev.weir.url.Url;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.List;

/**
 * The body of a response while an {@link Exchange} receives it. Owned by the exchange's event loop.
 */
final class IncomingBody {
  /** A body that is not a page is received only if it is this small. */
  private static final int DRAIN_BYTES = 64 * 1024;

  final BodyBuffer buffer;

  /** Whether the body is a page, without which the request has failed. */
  final boolean wanted;

  private final FetchRequest fetch;
  private final Framing framing;
  private final long maxBody;
  private long received;

  IncomingBody(FetchRequest fetch, Framing framing, FetchContext context) {
    this.fetch = fetch;
    this.framing = framing;
    maxBody = context.settings().maxBody();
    wanted =
        fetch.statuses().isPage(framing.status())
            && !Response.isSkipped(fetch, framing.response().headers());
    buffer = new BodyBuffer(context.budget(), framing.length());
  }

  long received() {
    return received;
  }

  /** Throws if the headers already show that the body will not be taken. */
  void checkAnnounced() throws FetchException {
    if (isTooLarge(framing.length()) || framing.status() == 101) {
      throw tooLarge();
    }
  }

  /** Returns whether the buffer is so full that its reader should get the body now, as a stream. */
  boolean append(ByteBuf bytes) throws FetchException {
    received += bytes.readableBytes();
    if (isTooLarge(received)) {
      throw tooLarge();
    }
    return buffer.append(bytes) && fetch.delivery() != Delivery.WHOLE;
  }

  /** The response for the caller. With {@code complete}, nothing more will arrive. */
  Response toResponse(Url url, boolean complete, ReadDeadline deadline) {
    HttpHeaders headers = framing.response().headers();
    boolean download = fetch.delivery() == Delivery.DOWNLOAD;
    // Servers also give a .gz file the coding gzip, which browsers then do not undo.
    boolean archive =
        download
            && framing.codings().equals(List.of("gzip"))
            && headers.get("Content-Type", "").contains("gzip");
    List<String> codings =
        archive || (received == 0 && !framing.endsByClose()) ? List.of() : framing.codings();
    int status = framing.status();
    boolean repeatable = fetch.request().isRepeatable();
    ResponseBody body =
        new ResponseBody(
            buffer,
            codings,
            !download,
            complete,
            maxBody,
            deadline,
            failure -> failure.ofRequest(status, repeatable));
    return new Response(fetch, url, status, headers, body);
  }

  private boolean isTooLarge(long bytes) {
    return wanted
        ? fetch.delivery() == Delivery.WHOLE && bytes > ResponseBody.encodedLimit(maxBody)
        : bytes > DRAIN_BYTES;
  }

  private FetchException tooLarge() {
    return new FetchException(FetchFailures.tooLarge(wanted ? maxBody : DRAIN_BYTES));
  }
}
