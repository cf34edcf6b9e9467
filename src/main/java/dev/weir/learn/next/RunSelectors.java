package dev.weir.learn.next;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.learn.page.Sample;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.selector.CssSteps;
import dev.weir.learn.selector.CssSteps.Step;
import dev.weir.learn.selector.Literals;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;

/** Writes selectors for a numbered link that say "the link after the current page's number". */
final class RunSelectors {
  private static final double MARKED = 6;
  private static final double UNMARKED = 6.8;
  private static final double BY_URL = 9;

  /** The part of a URL that names a page number, such as {@code ?page=} or {@code /page/}. */
  private static final String KEY = "([?&/_-])([A-Za-z_]{1,30}[=/_-]?)%d(?!\\d)";

  private static final String ONWARD = "/following-sibling::";

  /** A page shows its own number once in each of its pagers. */
  private static final int MOST_CURRENT = 8;

  private final Element link;

  /** The children of their common parent that hold the current number and the link. */
  private final Node currentCell;

  private final Element linkCell;
  private final PagerScopes scopes;

  private RunSelectors(Element link, Element linkCell, Node currentCell) {
    this.link = link;
    this.linkCell = linkCell;

    this.currentCell = currentCell;
    scopes = PagerScopes.needed(linkCell);
  }

  /** Nothing if the two stand too far apart to be in one pager. */
  static Stream<Candidate> after(Node current, Element link) {
    List<Element> linkCells =
        Stream.concat(Stream.of(link), Surroundings.above(link).stream().limit(3)).toList();
    for (Node cell :
        Stream.iterate(current, Objects::nonNull, Node::parentNode).limit(5).toList()) {
      for (Element linkCell : linkCells) {
        if (Objects.equals(cell.parentNode(), linkCell.parentNode())) {
          return new RunSelectors(link, linkCell, cell).all();
        }
      }
    }
    return Stream.empty();
  }

  /** For a pager that does not mark the current page: the link one higher than the page's URL. */
  static Stream<Candidate> afterUrl(Element link) {
    Integer number = NumberRuns.numberOf(link);
    Matcher key = Pattern.compile(KEY.formatted(number)).matcher(link.attr("href"));
    if (number == null || !key.find()) {
      return Stream.empty();
    }
    String before = (key.group(2).endsWith("=") ? "[?&]" : key.group(1)) + key.group(2);
    // The first page's URL has no number, so a 1 is put before it for the pattern to fall back on.
    String own =
        "replace(concat('%s1', $url), '.*%s(\\d+).*', '$1')"
            .formatted(key.group(1) + key.group(2), before);
    return PagerScopes.needed(link).xpath(start -> start + "a[. = " + own + " + 1]", BY_URL);
  }

  /**
   * Whether the query takes too many things for the current number. It would search the siblings of
   * each, which takes quadratic time.
   */
  static boolean startsTooOften(ObjectNode query, Sample page) {
    String path = query.path("xpath").asText();
    int onward = path.lastIndexOf(ONWARD);
    return onward > 0
        && page.whole().matches(Json.object().put("xpath", path.substring(0, onward))).size()
            > MOST_CURRENT;
  }

  private Stream<Candidate> all() {
    if (link.nameIs("option")) {
      return scopes
          .css("option[selected] + option", MARKED)
          .map(query -> query.with("attr", "value"));
    }
    if (!(currentCell instanceof Element cell)) {
      // Texts such as "Pages (9):" before the numbers and "of 9" after them have digits too.
      String numbers = "text()[matches(., '\\d\\P{L}*$')]";
      return Stream.concat(
          scopes.xpath(start -> start + numbers + "[last()]" + following(), UNMARKED),
          scopes.xpath(start -> start + numbers + "[1]" + following(), UNMARKED + 1));
    }
    List<Element> parts = Surroundings.isSmall(cell) ? cell.stream().toList() : List.of(cell);
    Stream<Candidate> marked =
        parts.stream().flatMap(part -> marksOf(part).flatMap(mark -> byMark(cell, part, mark)));
    return Stream.concat(marked, byShape(cell));
  }

  private static Stream<Step> marksOf(Element part) {
    Stream<Step> classes =
        part.classNames().stream()
            .filter(
                name -> Literals.isCssName(name) && NameHint.in(name).contains(NameHint.CURRENT))
            .map(
                name -> new Step("." + name, "*[has-class(" + Literals.xpath(name) + ")]", MARKED));
    if (!NumberRuns.isAriaCurrent(part)) {
      return classes;
    }
    String value = part.attr("aria-current");
    return Stream.concat(
        classes,
        Stream.of(
            new Step("[aria-current=" + value + "]", "*[@aria-current='" + value + "']", MARKED)));
  }

  private Stream<Candidate> byMark(Element cell, Element part, Step mark) {
    Step tag = CssSteps.tag(cell);
    boolean whole = part.equals(cell);
    String css = whole ? mark.css() : tag.css() + ":has(" + mark.css() + ")";
    String xpath = whole ? mark.xpath() : tag.xpath() + "[.//" + mark.xpath() + "]";
    String next = linkCell.equals(link) ? "a" : CssSteps.tag(linkCell).css() + " a";
    return Stream.of(
            scopes.css(css + " + " + next, mark.cost()),
            scopes.xpath(start -> start + xpath + following(), mark.cost() + 0.3),
            // The numbers may stand in several groups, so that the next one is no sibling.
            scopes.xpath(
                start -> start + "a[. = (" + start + mark.xpath() + ")[1] + 1]", UNMARKED + 1))
        .flatMap(candidates -> candidates);
  }

  /** With no name to mark it, the current number is the one that is bold, or is no link. */
  private Stream<Candidate> byShape(Element cell) {
    String label = Surroundings.labelOf(cell);
    // This leaves out the "…" and the disabled "Previous", which are no links either.
    String number =
        UrlParts.isNumber(label)
            ? "[. > 0]"
            : label.codePoints().anyMatch(Character::isLetter)
                ? "[matches(., '\\d')]"
                : "[matches(., '^\\P{L}*\\d\\P{L}*$')]";
    Element anchor = Surroundings.firstLinkIn(cell);
    List<String> tests = new ArrayList<>();
    if (anchor == null) {
      tests.add(
          cell.nameIs("a")
              ? "[not(@href)]"
              : linkCell.nameIs(cell.normalName()) ? "[not(.//a/@href)]" : "");
    } else {
      String href = anchor.attr("href");
      Stream.of("#", "javascript:")
          .filter(href::startsWith)
          .forEach(
              start -> tests.add("[starts-with(descendant-or-self::a/@href, '" + start + "')]"));
      if (href.isEmpty()) {
        tests.add("[.//@href='']");
      }
      cell.stream()
          .filter(part -> NumberRuns.EMPHASES.contains(part.normalName()))
          .limit(1)
          .forEach(bold -> tests.add(bold.equals(cell) ? "" : "[.//" + bold.normalName() + "]"));
      cell.classNames().stream()
          .filter(name -> NameHint.in(name).contains(NameHint.DISABLED))
          .limit(1)
          .forEach(name -> tests.add("[has-class(" + Literals.xpath(name) + ")]"));
    }
    String tag = CssSteps.tag(cell).xpath();
    return tests.stream()
        .flatMap(
            test -> scopes.xpath(start -> start + tag + test + number + following(), UNMARKED));
  }

  /** From the current number's cell to the link. */
  private String following() {
    return linkCell.equals(link)
        ? ONWARD + "a[1]"
        : ONWARD + CssSteps.tag(linkCell).xpath() + "[.//a][1]//a";
  }
}
