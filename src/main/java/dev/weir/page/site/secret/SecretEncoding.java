package dev.weir.page.site.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;

/**
 * How a page may encode a secret, apart from escaping it. Within a longer text, base64 gives three
 * different strings, by the number of bytes before the secret. Stored by name.
 */
enum SecretEncoding {
  PLAIN(false, -1),
  BASE64(false, -1),
  BASE64_AFTER_0(false, 0),
  BASE64_AFTER_1(false, 1),
  BASE64_AFTER_2(false, 2),
  BASE64URL(true, -1),
  BASE64URL_AFTER_0(true, 0),
  BASE64URL_AFTER_1(true, 1),
  BASE64URL_AFTER_2(true, 2);

  private final boolean forUrls;

  /** Negative if the secret is encoded alone. */
  private final int before;

  SecretEncoding(boolean forUrls, int before) {
    this.forUrls = forUrls;
    this.before = before;
  }

  String of(String secret) {
    if (this == PLAIN) {
      return secret;
    }
    Base64.Encoder encoder =
        forUrls ? Base64.getUrlEncoder().withoutPadding() : Base64.getEncoder();
    byte[] bytes = (" ".repeat(Math.max(0, before)) + secret).getBytes(UTF_8);
    String text = encoder.encodeToString(bytes);
    // The characters at both ends also depend on the bytes beside the secret.
    int end = bytes.length * 8 / 6;
    return before < 0 ? text : text.substring(Math.min(end, (before * 8 + 5) / 6), end);
  }
}
