package dev.weir.page.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.document.text.ByteSearch;
import dev.weir.page.call.FoundLinks;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.value.Link.ReferrerPolicy;
import dev.weir.recipe.value.Page;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Gives a page's links its referrer policy. A page that has no link to follow is never read for
 * that. For one thread at a time.
 */
final class PageReferrer {
  private static final int LONGEST_HEAD = 64 * 1024;
  private static final int LONGEST_TAG = 256;
  private static final ByteSearch WORD = new ByteSearch("referrer", 'f', 'r');
  private static final Pattern META =
      Pattern.compile("(?i)<meta\\s[^<>]{0,200}referrer[^<>]{0,200}>");

  /** Weir tells no more than a browser's default does, even where a page would allow it. */
  private static final Set<String> LAX =
      Set.of(
          "unsafe-url",
          "no-referrer-when-downgrade",
          "origin-when-cross-origin",
          "strict-origin-when-cross-origin");

  private final Page page;
  private final byte[] bytes;
  private boolean read;
  private @Nullable ReferrerPolicy policy;

  PageReferrer(Page page, byte[] bytes) {
    this.page = page;
    this.bytes = bytes;
  }

  Found onto(Found found) {
    return FoundLinks.map(found, link -> link.with(link.referrer(), policy()));
  }

  /** The last word that is known counts, and a tag comes after the header. */
  private @Nullable ReferrerPolicy policy() {
    if (!read) {
      read = true;
      page.headers().apply("Referrer-Policy").stream()
          .flatMap(line -> Stream.of(line.split(",", -1)))
          .forEach(this::adopt);
      int last = WORD.lastBefore(bytes, LONGEST_HEAD);
      int end = last < 0 ? 0 : Math.min(bytes.length, last + LONGEST_TAG);
      Matcher tags = META.matcher(new String(bytes, 0, end, ISO_8859_1));
      while (tags.find()) {
        for (Element tag : Jsoup.parse(tags.group()).getElementsByTag("meta")) {
          if (tag.attr("name").equalsIgnoreCase("referrer")) {
            adopt(tag.attr("content"));
          }
        }
      }
    }
    return policy;
  }

  private void adopt(String written) {
    String word = written.strip().toLowerCase(Locale.ROOT);
    policy =
        switch (word) {
          case "no-referrer", "never" -> ReferrerPolicy.NO_REFERRER;
          case "same-origin" -> ReferrerPolicy.SAME_ORIGIN;
          case "origin", "strict-origin" -> ReferrerPolicy.STRICT_ORIGIN;
          default -> LAX.contains(word) ? null : policy;
        };
  }
}
