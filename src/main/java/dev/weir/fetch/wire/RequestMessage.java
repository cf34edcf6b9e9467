package dev.weir.fetch.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.util.AsciiString;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * A request as it is sent, in either version of HTTP. Its texts have one character for each byte.
 *
 * @param target the path and query, or the whole URL for a proxy
 */
public record RequestMessage(
    String method, String target, List<Map.Entry<String, String>> headers, byte[] body) {
  private static final int LONGEST_FIELD = 8000;

  /** These speak of one HTTP/1.1 connection, and make an HTTP/2 request malformed. */
  private static final Set<String> ONLY_HTTP1 =
      Set.of("connection", "keep-alive", "proxy-connection", "te");

  /** Servers end the whole connection over a field that is too long, with its other streams. */
  public boolean suitsHttp2() {
    return target.length() <= LONGEST_FIELD
        && headers.stream().allMatch(header -> header.getValue().length() <= LONGEST_FIELD);
  }

  byte[] toHttp1() {
    StringBuilder text =
        new StringBuilder(256).append(method).append(' ').append(target).append(" HTTP/1.1\r\n");
    headers.forEach(
        header ->
            text.append(header.getKey()).append(": ").append(header.getValue()).append("\r\n"));
    byte[] start = text.append("\r\n").toString().getBytes(ISO_8859_1);
    return body.length == 0
        ? start
        : ByteBuffer.allocate(start.length + body.length).put(start).put(body).array();
  }

  Http2Headers toHttp2() {
    Http2Headers fields =
        new DefaultHttp2Headers(false)
            .method(AsciiString.of(method))
            .scheme("https")
            .path(AsciiString.of(target));
    for (Map.Entry<String, String> header : headers) {
      String name = header.getKey().toLowerCase(Locale.ROOT);
      AsciiString value = AsciiString.of(header.getValue().trim());
      if (name.equals("host")) {
        fields.authority(value);
      } else if (!ONLY_HTTP1.contains(name)) {
        fields.add(AsciiString.of(name), value);
      }
    }
    return fields;
  }
}
