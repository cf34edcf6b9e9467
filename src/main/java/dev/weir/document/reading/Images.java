package dev.weir.document.reading;

import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Element;

/** Finds the address that an image shows once it has loaded, and the words that stand for icons. */
public final class Images {
  /** Where the usual lazy loaders keep the address, while {@code src} holds a placeholder. */
  private static final List<String> LAZY =
      List.of(
          ("data-src data-original data-lazy-src data-lazy data-lazyload data-original-src"
                  + " data-actualsrc data-echo data-cfsrc data-delayed-url")
              .split(" "));

  private static final List<String> SETS = List.of("data-srcset", "data-lazy-srcset", "srcset");
  private static final Pattern NO_ADDRESS =
      Pattern.compile("(?is)\\s*+(?:(?:data|about|javascript|vbscript):.*|#|true|false|)");
  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "(?i)(?:blank|spacer|pixel|placeholder|lazy|loading|loader|spinner|transparent|gr[ae]y|1x1)"
              + "[^/]{0,20}\\.(?:gif|png|svg)$");
  private static final int LONGEST_PLACEHOLDER = 40;
  private static final Pattern IMAGE_FILE =
      Pattern.compile("(?i)[^\\s{\\[\"]{1,2000}\\.(?:jpe?g|png|gif|webp|avif|svg)(?:\\?\\S*+)?");
  private static final Pattern CANDIDATE =
      Pattern.compile("[\\s,]*+(\\S++)(?:(?<!,)\\s++(\\d{1,6}(?:\\.\\d{1,6})?)[wx])?");

  /** A tick or a cross, as the common sets of icons name them. */
  private static final Pattern MARK =
      Pattern.compile(
          "(?<!\\S)(?:fa|bi|mdi|glyphicon|icon|lucide)-(?:circle-)?"
              + "(?:(check|checkmark|tick|ok)|times|xmark|x|cross|close|remove)"
              + "(?:-circle|-lg|-fill|-o)*+(?!\\S)");

  private Images() {}

  /** Empty if it has none. */
  public static String address(Element image) {
    String source = image.attr("src");
    for (String name : LAZY) {
      // A script has yet to fill in a pattern such as a_{width}x.jpg.
      if (isAddress(image.attr(name)) && !image.attr(name).contains("{")) {
        return image.attr(name);
      }
    }
    if (isLoaded(source)) {
      return source;
    }
    Element parent = image.parent();
    Element first = parent != null && parent.nameIs("picture") ? parent.firstElementChild() : null;
    Stream<String> sets =
        Stream.concat(Stream.of(image), Stream.ofNullable(first))
            .flatMap(holder -> SETS.stream().map(holder::attr))
            .map(Images::largest);
    Stream<String> others =
        image.attributes().asList().stream()
            .filter(attribute -> !List.of("src", "alt", "title").contains(attribute.getKey()))
            .map(Attribute::getValue)
            .filter(value -> IMAGE_FILE.matcher(value).matches());
    return Stream.of(sets, others, Stream.of(source))
        .flatMap(addresses -> addresses)
        .filter(Images::isAddress)
        .findFirst()
        .orElse("");
  }

  /** Whether it is a dot that counts visitors or holds a gap open. */
  public static boolean isTrackingPixel(Element image) {
    return image.attr("width").matches("[01]")
        && image.attr("height").matches("[01]")
        && address(image).equals(image.attr("src"));
  }

  /** Whether a {@code noscript} holds just an image, whose address nothing beside it gives. */
  static boolean isOnlyIn(Element noscript) {
    Element inner = noscript.firstElementChild();
    return inner != null
        && (inner.nameIs("img") || inner.nameIs("picture"))
        && !noscript.hasText()
        && Stream.of(noscript.previousElementSibling(), noscript.nextElementSibling())
            .map(near -> near != null && near.nameIs("picture") ? near.lastElementChild() : near)
            .noneMatch(near -> near != null && near.nameIs("img") && isLoaded(address(near)));
  }

  /** The words that stand for a drawing, a box to tick or an empty element; or an empty text. */
  static String label(Element icon) {
    if (icon.nameIs("svg")) {
      for (String tag : List.of("text", "title")) {
        StringJoiner words = new StringJoiner(" ");
        VisibleCopy.outermost(icon, inner -> inner.nameIs(tag))
            .forEach(inner -> words.add(Nodes.text(inner, Deadline.current())));
        if (words.length() > 0) {
          return words.toString();
        }
      }
    } else if (icon.nameIs("progress") || icon.nameIs("meter")) {
      return icon.attr("value") + (icon.hasAttr("max") ? "/" + icon.attr("max") : "");
    }
    String words = icon.hasAttr("aria-label") ? icon.attr("aria-label") : icon.attr("title");
    if (!words.isEmpty() || !icon.hasAttr("class")) {
      return words;
    }
    Matcher mark = MARK.matcher(icon.className());
    // Outside a table, a cross closes something or is a logo.
    return !mark.find() || icon.closest("td, th") == null ? "" : mark.group(1) != null ? "✓" : "✗";
  }

  private static boolean isAddress(String text) {
    return !NO_ADDRESS.matcher(text).matches();
  }

  private static boolean isLoaded(String source) {
    int end = source.length();
    return isAddress(source)
        && !PLACEHOLDER.matcher(source).region(Math.max(0, end - LONGEST_PLACEHOLDER), end).find();
  }

  private static String largest(String set) {
    String best = "";
    double most = 0;
    for (Matcher candidate = CANDIDATE.matcher(set);
        candidate.lookingAt();
        candidate.region(candidate.end(), set.length())) {
      double size = candidate.group(2) == null ? 1 : Double.parseDouble(candidate.group(2));
      if (candidate.group(1).startsWith("data:")) {
        return "";
      } else if (size > most) {
        best = candidate.group(1).replaceFirst(",$", "");
        most = size;
      }
    }
    return best;
  }
}
