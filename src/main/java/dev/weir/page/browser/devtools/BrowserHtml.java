package dev.weir.page.browser.devtools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.document.PageBody;
import dev.weir.document.text.Charsets;
import dev.weir.document.text.Damage;
import dev.weir.document.text.PageFormat;
import dev.weir.page.browser.devtools.Network.Reply;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prepares HTML for the browser, so that it reads the text as Weir does, and lets Weir read it. */
public final class BrowserHtml {
  /** The Encoding Standard's names for the charsets that Java may know under others. */
  private static final List<String> LABELS =
      List.of(
          "euc-kr",
          "euc-jp",
          "shift_jis",
          "big5",
          "gbk",
          "windows-874",
          "macintosh",
          "x-mac-cyrillic");

  private static final Pattern SANDBOX = Pattern.compile("(?i)(?<=^|[;,])\\s*sandbox\\b[^;,]*");

  private BrowserHtml() {}

  /** Whether a body with this start is one for the browser to show. */
  public static boolean isHtml(@Nullable String type, byte[] head) {
    return head.length > 0 && (PageFormat.isXhtml(type) || PageFormat.isSurelyHtml(type, head));
  }

  /**
   * The document with its charset named as browsers know it. It keeps that charset if it can, since
   * its forms and scripts inherit it.
   */
  public static Reply of(Reply reply, @Nullable String type) {
    byte[] body = reply.body();
    Charset charset = PageBody.charsetOfHtml(body, type);
    String label = charset.equals(UTF_8) ? "utf-8" : labelOf(charset);
    String media = PageFormat.isXhtml(type) ? type : "text/html";
    return new Reply(
        reply.status(),
        reply
            .headers()
            .copy()
            .set("Content-Type", Charsets.into(media, label == null ? "utf-8" : label)),
        label == null ? Damage.decode(body, 0, body.length, charset).getBytes(UTF_8) : body,
        reply.failure(),
        reply.cookies());
  }

  /** Null if browsers do not have the charset. */
  private static @Nullable String labelOf(Charset charset) {
    return Stream.concat(Stream.of(charset.name()), LABELS.stream())
        .filter(label -> charset.equals(Charsets.inBrowsers(label)))
        .findFirst()
        .orElse(null);
  }

  /**
   * The browser puts U+FFFD for the bytes that it cannot decode. If the document has such bytes,
   * this turns those into the marks that make a value a problem, as on a plain page.
   */
  public static String markDamage(String dom, Reply document) {
    if (dom.indexOf('\uFFFD') < 0) {
      return dom;
    }
    byte[] body = document.body();
    Charset charset = PageBody.charsetOfHtml(body, document.headers().get("Content-Type"));
    return Damage.decode(body, 0, body.length, charset).indexOf(Damage.UNDECODED) < 0
        ? dom
        : dom.replace('\uFFFD', Damage.UNDECODED);
  }

  /**
   * A Content-Security-Policy that lets Weir's own script run. A sandbox without scripts stops even
   * its timers, so a second policy takes over the ban on the page's scripts.
   */
  static String policy(String policy) {
    Matcher sandbox = SANDBOX.matcher(policy);
    String allowed =
        sandbox.replaceAll(
            found ->
                found.group().toLowerCase(Locale.ROOT).contains("allow-scripts")
                    ? "$0"
                    : "$0 allow-scripts");
    return allowed.equals(policy) ? policy : allowed + ", script-src 'none'";
  }
}
