package dev.weir.document.reading;

import dev.weir.document.reading.style.StyledElement;
import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.parser.Tag;
import org.jspecify.annotations.Nullable;

/** Knows how highlighters lay out code: its lines, and the gutter with their numbers. */
final class CodeListings {
  private static final Pattern GUTTER =
      Pattern.compile(
          "(?i)(?=[bcgl])(?<![a-z])(?:line[-_]?(?:nos?|nodiv|nums?|numbers?)|lnt?|gl|gutters?|blob-num"
              + "|crayon-nums)(?![a-z])");
  private static final Pattern CODE = Pattern.compile("(?i)code(?![a-z])|highlight");
  private static final Pattern LANGUAGE =
      Pattern.compile(
          "(?:^|\\s)(?:language|lang|highlight(?:-source)?)-(?!default|none|text)([\\w+#-]{1,30})(?!\\S)");
  private static final Pattern ROOM = Pattern.compile("(?:padding|margin)-right");
  private static final Pattern RULED = Pattern.compile("\\s*+\\d++\\s*+[.|│]\\s*+");
  private static final Pattern LINE_LINK = Pattern.compile("#(?:[lLn]|line-?)?\\d++");
  private static final Set<String> LINES =
      StyledElement.words("line code-line token-line cm-line ec-line view-line");
  private static final Set<String> EDITORS =
      StyledElement.words("cm-content CodeMirror-code view-lines");

  /** How far into an element its first line is looked for. The bound keeps the work linear. */
  private static final int OPENING_NODES = 12;

  private static final int ALL_NODES = Integer.MAX_VALUE;

  private CodeListings() {}

  /** Whether it holds the numbers of lines of code, and nothing else. */
  static boolean isGutter(StyledElement styled, boolean inCode) {
    Element element = styled.element();
    // A quick test comes first, since every element is asked.
    if (!inCode && (element.tag().is(Tag.Data) || !hasOnlyDigits(element, OPENING_NODES))) {
      return false;
    }
    boolean named = !styled.classes().isEmpty() && GUTTER.matcher(element.className()).find();
    if (inCode) {
      boolean unselectable =
          styled.get("user-select").equals("none") || styled.classes().contains("select-none");
      boolean apart = named || ((unselectable || isSetOff(element)) && element.hasText());
      return apart
          && (hasOnlyDigits(element, ALL_NODES)
              || (element.childNodeSize() == 1
                  && RULED.matcher(element.childNode(0).nodeValue()).matches()));
    }
    return named ? standsBesideCode(element) : element.nameIs("td") && countsLines(element);
  }

  /** Whether it is a block of code, though it is no {@code pre}. */
  static boolean isListing(StyledElement styled) {
    Element element = styled.element();
    Element first = element.firstElementChild();
    return switch (styled.tag()) {
      case "listing", "xmp", "plaintext" -> true;
      case "code" ->
          (first != null && first.nameIs("div"))
              || (styled.get("white-space").startsWith("pre")
                  && styled.get("display").equals("block"));
      case "div" ->
          styled.hasAny(EDITORS)
              || (styled.get("white-space").equals("pre") && hasLines(element))
              || (element.hasClass("fragment") && first != null && first.hasClass("line"));
      case "table" -> hasRowPerLine(element);
      default -> false;
    };
  }

  /** Whether it is a line of code that no line feed or {@code br} parts from the next. */
  static boolean isLine(StyledElement styled) {
    Node next = styled.element().nextSibling();
    Node before = styled.element().previousSibling();
    return styled.hasAny(LINES)
        && !Nodes.isText(next)
        && Stream.of(before, next).noneMatch(near -> near != null && near.nameIs("br"));
  }

  /** Highlighters name it on the code, or on a wrapper close around it. Empty if they do not. */
  static String language(Element listing) {
    Stream<Element> around = Stream.iterate(listing, Objects::nonNull, Element::parent).limit(3);
    return Stream.concat(Stream.ofNullable(listing.firstElementChild()), around)
        .flatMap(
            element ->
                Stream.of(
                    element.className(),
                    "lang-" + element.attr("data-language"),
                    "lang-" + element.attr("data-lang")))
        .map(LANGUAGE::matcher)
        .filter(Matcher::find)
        .map(found -> found.group(1))
        .findFirst()
        .orElse("");
  }

  private static boolean isDigits(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!Nodes.isSpace(c) && !Character.isDigit(c) && c != ':') {
        return false;
      }
    }
    return true;
  }

  /** With no class, a line's number has room beside it, or links to its line. */
  private static boolean isSetOff(Element element) {
    Node before = element.previousSibling();
    boolean startsLine =
        before == null
            || (before.childNodeSize() == 0
                && (before.nodeValue().isEmpty() || before.nodeValue().endsWith("\n")));
    return startsLine
        && (ROOM.matcher(element.attr("style")).find()
            || LINE_LINK.matcher(element.attr("href")).matches());
  }

  /** Designs also set that style on a label, only to keep it from wrapping. */
  private static boolean hasLines(Element element) {
    return element.children().stream().noneMatch(child -> child.nameIs("p"))
        && element.wholeText().strip().contains("\n");
  }

  private static boolean hasRowPerLine(Element table) {
    Element cell = opening(table, "td");
    if (cell == null) {
      return false;
    }
    Element code = cell.nextElementSibling();
    return code != null
        && GUTTER.matcher(cell.className()).find()
        && standsBesideCode(cell)
        && opening(code, "pre") == null;
  }

  private static boolean standsBesideCode(Element gutter) {
    Element next = gutter.nextElementSibling();
    Element before = gutter.previousElementSibling();
    boolean beside =
        (next != null && (CODE.matcher(next.className()).find() || opening(next, "pre") != null))
            || (before != null && before.nameIs("pre"));
    return beside && hasOnlyDigits(gutter, ALL_NODES);
  }

  /** A cell with no class is a gutter if it counts from 1 beside a block of code. */
  private static boolean countsLines(Element cell) {
    Element numbers = cell.previousElementSibling() == null ? opening(cell, "pre") : null;
    return numbers != null && standsBesideCode(cell) && numbers.text().matches("(?s)1\\s+2\\b.*");
  }

  private static @Nullable Element opening(Element root, String tag) {
    Node at = root;
    for (int i = 0; i < OPENING_NODES && at != null; i++, at = Nodes.next(at, root)) {
      if (at.nameIs(tag)) {
        return (Element) at;
      }
    }
    return null;
  }

  private static boolean hasOnlyDigits(Element element, int nodes) {
    Node at = element;
    for (int i = 0; i < nodes && at != null; i++, at = Nodes.next(at, element)) {
      Deadline.current().tick();
      if (Nodes.isText(at) && !isDigits(at.nodeValue())) {
        return false;
      }
    }
    return true;
  }
}
