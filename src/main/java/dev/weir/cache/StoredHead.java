package dev.weir.cache;

import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A response's status and headers, as the text that starts its WARC record's block. */
record StoredHead(int status, HttpHeaders headers) {
  /** Headers in which a server hands out a cookie or a credential. They are left out. */
  private static final Pattern WITHHELD =
      Pattern.compile(
          "(?i).*(cookie|token|secret|session|passw|jwt|[cx]srf|auth(orization|\\b)|(api|access)-?key).*");

  /** Names a header that was left out. */
  static final String LEFT_OUT = "X-Weir-Withheld";

  /** Goes before a header that does not describe the stored bytes, so that other tools skip it. */
  private static final String ORIGINAL = "X-Weir-Original-";

  static StoredHead parse(String text) {
    String[] lines = text.split("\r\n", -1);
    HttpHeaders headers =
        DefaultHttpHeadersFactory.headersFactory().withValidation(false).newHeaders();
    for (int i = 1; !lines[i].isEmpty(); i++) {
      String[] parts = lines[i].split(": ", 2);
      headers.add(
          parts[0].substring(parts[0].startsWith(ORIGINAL) ? ORIGINAL.length() : 0), parts[1]);
    }
    return new StoredHead(Integer.parseInt(lines[0].split(" ", 3)[1]), headers);
  }

  /** One character for each byte. */
  String text(boolean withBody) {
    StringBuilder text =
        new StringBuilder("HTTP/1.1 " + HttpResponseStatus.valueOf(status) + "\r\n");
    for (Map.Entry<String, String> header : headers) {
      String name = header.getKey();
      boolean untrue =
          name.equalsIgnoreCase("Transfer-Encoding")
              || name.startsWith(ORIGINAL)
              || (!withBody && name.matches("(?i)content-(length|encoding)"));
      if (isWithheld(name)) {
        text.append(LEFT_OUT + ": ").append(name.toLowerCase(Locale.ROOT)).append("\r\n");
      } else {
        text.append(untrue ? ORIGINAL : "")
            .append(name)
            .append(": ")
            .append(header.getValue())
            .append("\r\n");
      }
    }
    return text.append("\r\n").toString();
  }

  /** Whether {@link #text} leaves a header out. */
  boolean withholds() {
    return headers.names().stream().anyMatch(StoredHead::isWithheld);
  }

  private static boolean isWithheld(String name) {
    return WITHHELD.matcher(name).matches() && !CacheKey.namesPlace(name);
  }

  /** Whether a header that is a list, such as Vary, has this word in lower case. */
  boolean lists(String name, String word) {
    return headers.getAll(name).stream()
        .flatMap(line -> Stream.of(line.toLowerCase(Locale.ROOT).split(",", -1)))
        .anyMatch(item -> item.strip().equals(word));
  }
}
