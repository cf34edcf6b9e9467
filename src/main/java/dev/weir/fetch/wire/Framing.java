package dev.weir.fetch.wire;

import dev.weir.fetch.body.BodyDecoder;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What the headers of a response say about its body: how long it is, how it ends and how it is
 * packed.
 */
public record Framing(String method, HttpResponse response) {
  static final HttpVersion HTTP_2 = new HttpVersion("HTTP", 2, 0, true);

  public int status() {
    return response.status().code();
  }

  /** The number of body bytes that will follow, or -1 if the server does not say. */
  public long length() {
    if (method.equals("HEAD") || status() == 204 || status() == 304) {
      return 0;
    }
    return HttpUtil.isTransferEncodingChunked(response)
        ? -1
        : HttpUtil.getContentLength(response, -1L);
  }

  /** Whether only the end of the connection marks the end of the body. */
  public boolean endsByClose() {
    return !response.protocolVersion().equals(HTTP_2)
        && length() < 0
        && !HttpUtil.isTransferEncodingChunked(response);
  }

  public boolean keepsAlive() {
    return status() != 101 && HttpUtil.isKeepAlive(response) && !endsByClose();
  }

  /** The codings of the body, in the order in which the server applied them. */
  public List<String> codings() {
    List<String> codings = new ArrayList<>();
    for (CharSequence name :
        List.of(HttpHeaderNames.CONTENT_ENCODING, HttpHeaderNames.TRANSFER_ENCODING)) {
      for (String line : response.headers().getAll(name)) {
        for (String word : line.split(",", -1)) {
          String coding = word.strip().toLowerCase(Locale.ROOT);
          if (BodyDecoder.isCoding(coding)) {
            codings.add(coding);
          }
        }
      }
    }
    return codings;
  }
}
