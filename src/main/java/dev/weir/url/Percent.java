package dev.weir.url;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** Percent-encoding as in a URL's path. Unlike in a form, a plus is never a space. */
public final class Percent {
  private static final Pattern STRAY = Pattern.compile("%(?!\\p{XDigit}{2})");

  private Percent() {}

  public static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
  }

  /** A percent sign that starts no escape stands for itself. */
  public static String decode(String text, Charset charset) {
    return URLDecoder.decode(STRAY.matcher(text).replaceAll("%25").replace("+", "%2B"), charset);
  }
}
