package dev.weir.learn.next;

import dev.weir.learn.next.Vocabulary.Kind;
import dev.weir.limit.Deadline;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter;
import org.jsoup.select.NodeFilter.FilterResult;
import org.jspecify.annotations.Nullable;

/** Finds the links that follow the current page's number, as the 3 does in "1 <b>2</b> 3 4". */
final class NumberRuns {
  /** A page's number, or the range of its items, with perhaps a few words around it. */
  private static final Pattern NUMBER =
      Pattern.compile(
          "\\P{Nd}{0,40}+(\\p{Nd}{1,7}+)(?:\\h?[-–]\\h?(\\p{Nd}{1,7}+))?+\\P{Nd}{0,20}+");

  /** The last number of a text such as "Pages (9): [1] ". */
  private static final Pattern LAST_NUMBER =
      Pattern.compile("(?<!\\p{Nd})(\\p{Nd}{1,7}+)[^\\p{L}\\p{Nd}]*+$");

  private static final Pattern THOUSANDS = Pattern.compile("(?<=\\d)[,.](?=\\d{3}(?!\\d))");

  private static final Set<Kind> BESIDE_NUMBER = Set.of(Kind.PAGE, Kind.FILLER);

  /** The tags that set the current number apart. */
  static final Set<String> EMPHASES = Set.of("b", "strong", "em", "u", "font");

  /**
   * @param last the same as {@code first}, unless the label is a range such as "11-20"
   */
  private record Numbered(Node node, int first, int last) {}

  private final Surroundings around;
  private final IdentityHashMap<Element, Node> currentBefore = new IdentityHashMap<>();
  private boolean pastFirstPage;

  NumberRuns(Document tree, Surroundings around) {
    this.around = around;
    tree.filter(new Walk());
  }

  /** The text or the element that shows the current page, if this link has the number after it. */
  @Nullable Node currentBefore(Element link) {
    return currentBefore.get(link);
  }

  /** Whether numbered links lead up to the current page, and none follows it. */
  boolean endAtCurrent() {
    return pastFirstPage && currentBefore.isEmpty();
  }

  /** The page number that a link shows, or null if it shows anything else. */
  static @Nullable Integer numberOf(Element link) {
    String label = Surroundings.labelOf(link);
    Numbered numbered = read(link, label);
    return numbered != null && BESIDE_NUMBER.containsAll(Vocabulary.kindsIn(label))
        ? numbered.first()
        : null;
  }

  private static @Nullable Numbered read(Node node, String label) {
    Matcher found = NUMBER.matcher(THOUSANDS.matcher(label).replaceAll(""));
    if (!found.matches()) {
      return null;
    }
    int first = Integer.parseInt(found.group(1));
    return new Numbered(
        node, first, found.group(2) == null ? first : Integer.parseInt(found.group(2)));
  }

  /** Whether it only looks like a link, or is the option that a select box shows. */
  private static boolean isInert(Element link) {
    if (link.nameIs("option")) {
      return link.hasAttr("selected");
    }
    String href = link.attr("href").strip();
    return href.isEmpty() || href.startsWith("#") || href.startsWith("javascript:");
  }

  private boolean isMarked(Element link) {
    return Stream.concat(Surroundings.withWrappers(link).stream(), link.stream())
        .anyMatch(
            part ->
                isAriaCurrent(part)
                    || EMPHASES.contains(part.normalName())
                    || around.hintsOf(part).contains(NameHint.CURRENT)
                    || around.hintsOf(part).contains(NameHint.DISABLED));
  }

  static boolean isAriaCurrent(Element element) {
    return element.attr("aria-current").equals("page")
        || element.attr("aria-current").equals("true");
  }

  /** Reads the page in order, and remembers the number that it has just seen. */
  private final class Walk implements NodeFilter {
    private @Nullable Numbered current;
    private boolean currentIsLink;

    /** The last number, if it was a link. */
    private @Nullable Numbered linked;

    @Override
    public FilterResult head(Node node, int depth) {
      Deadline.current().tick();
      if (node instanceof TextNode text) {
        readText(text);
      } else if (node instanceof Element link && (link.nameIs("a") || link.nameIs("option"))) {
        readLink(link);
        return FilterResult.SKIP_ENTIRELY;
      }
      return FilterResult.CONTINUE;
    }

    private void readText(TextNode node) {
      String text = node.isBlank() ? "" : node.text().strip();
      if (text.length() > Wording.MAX_LENGTH) {
        see(null);
        return;
      }
      Numbered whole = read(node, text);
      Matcher last = LAST_NUMBER.matcher(text);
      // A text with no number, such as "|" or a screen reader's "(current)", does not end the run.
      if (whole != null) {
        see(whole);
      } else if (last.find()) {
        see(read(node, last.group(1)));
      }
    }

    private void readLink(Element link) {
      Numbered numbered = read(link, Surroundings.labelOf(link));
      if (numbered == null || isInert(link)) {
        see(numbered);
        return;
      }
      // Where all the links are bold, or all "active", that marks none of them as current.
      boolean marked = isMarked(link);
      if (current != null
          && numbered.first() == current.last() + 1
          && !(marked && currentIsLink)
          && numberOf(link) != null) {
        currentBefore.put(link, current.node());
      }
      see(marked ? numbered : null);
      currentIsLink = marked;
      linked = numbered;
    }

    private void see(@Nullable Numbered number) {
      pastFirstPage |= number != null && linked != null && number.first() == linked.last() + 1;
      current = number;
      currentIsLink = false;
      linked = null;
    }
  }
}
