package dev.weir.fetch.http;

import dev.weir.fetch.body.BodyDecoder;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What the headers of a response say about its body: how long it is, how it ends and how it is
 * packed.
 */
record Framing(String method, HttpResponse response) {
  int status() {
    return response.status().code();
  }

  /** The number of body bytes that will follow, or -1 if the server does not say. */
  long length() {
    if (method.equals("HEAD") || status() == 204 || status() == 304) {
      return 0;
    }
    return HttpUtil.isTransferEncodingChunked(response)
        ? -1
        : HttpUtil.getContentLength(response, -1L);
  }

  /** Whether only the end of the connection marks the end of the body. */
  boolean endsByClose() {
    return length() < 0 && !HttpUtil.isTransferEncodingChunked(response);
  }

  boolean keepsAlive() {
    return status() != 101 && HttpUtil.isKeepAlive(response) && !endsByClose();
  }

  /** The codings of the body, in the order in which the server applied them. */
  List<String> codings() {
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
