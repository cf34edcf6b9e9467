package dev.weir.page.cache;

import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A response's status and headers, as the text that starts its WARC record's block. */
record StoredHead(int status, HttpHeaders headers) {
  /** These describe the stored bytes or one connection, so a 304 does not change them. */
  private static final Pattern FIXED =
      Pattern.compile(
          "(?i)content-(length|encoding|type|range|md5)|transfer-encoding|connection|keep-alive|te|trailer|upgrade|proxy-.*");

  /** These change with every answer. The revisit record's date stands for them. */
  private static final Pattern CLOCK = Pattern.compile("(?i)date|age|expires");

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
      if (TokenNames.isHeader(name)) {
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
    return headers.names().stream().anyMatch(TokenNames::isHeader);
  }

  /** With the headers of a 304 in place of its own, as RFC 9111 asks in section 4.3.4. */
  StoredHead updatedBy(HttpHeaders newer) {
    HttpHeaders merged = headers.copy();
    updates(newer).forEach(name -> merged.set(name, newer.getAll(name)));
    return new StoredHead(status, merged);
  }

  /** Whether a 304 with these headers says anything new. */
  boolean isChangedBy(HttpHeaders newer) {
    return updates(newer).anyMatch(name -> !CLOCK.matcher(name).matches());
  }

  private Stream<String> updates(HttpHeaders newer) {
    return newer.names().stream()
        .filter(name -> !FIXED.matcher(name).matches())
        .filter(name -> !headers.getAll(name).equals(newer.getAll(name)))
        .filter(name -> !name.equalsIgnoreCase("ETag") || !version(headers).equals(version(newer)));
  }

  /**
   * nginx and Apache mark the ETag of a body that they have compressed, and not that of its 304.
   */
  private static String version(HttpHeaders headers) {
    return headers.get("ETag", "").replaceAll("^W/|-(gzip|br|zstd)(?=\"$)", "");
  }

  /** Whether a header that is a list, such as Vary, has this word in lower case. */
  boolean lists(String name, String word) {
    return headers.getAll(name).stream()
        .flatMap(line -> Stream.of(line.toLowerCase(Locale.ROOT).split(",", -1)))
        .anyMatch(item -> item.strip().equals(word));
  }
}
