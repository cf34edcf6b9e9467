package dev.weir.learn.next;

import dev.weir.document.tree.Nodes;
import dev.weir.learn.next.LinkCues.Cue;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.selector.CssSteps;
import dev.weir.learn.selector.Literals;
import dev.weir.learn.selector.Names;
import dev.weir.limit.Deadline;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;

/**
 * Writes selectors from the signs on a link. Only those signs are used, because any other class or
 * attribute may be one that "Next" shares with a "Previous" link, which the first page lacks.
 */
final class CueSelectors {
  /** What a sign such as "»" costs more, so that the link after the current number wins over it. */
  private static final double UNCLEAR = 6;

  /** A link that people see is better kept than one in the head, which may run past the end. */
  private static final double IN_HEAD = 5.9;

  /** Where a label goes on with the numbers or the name of this one page. */
  private static final Pattern VARYING = Pattern.compile("[\\p{Nd}(]");

  private static final Pattern XML_SPACE = Pattern.compile("[ \\t\\r\\n]+");
  private static final Pattern PLAIN_NAME = Pattern.compile("[a-z_-]+");
  private static final int MIN_PREFIX = 3;

  private final Element link;
  private final DisabledGuard guard;

  CueSelectors(Element link, DisabledGuard guard) {
    this.link = link;
    this.guard = guard;
  }

  Stream<Candidate> of(Cue cue) {
    double cost = costOf(cue);
    return switch (cue.source()) {
      case REL -> byRel();
      case NAME -> byName(cue).flatMap(step -> scoped(cue, step, cost));
      case LABEL -> byLabel(cue).flatMap(step -> scoped(cue, step, cost));
      case TEXT -> byText(cue, cost);
      case IMAGE_FILE -> scoped(cue, test(cue, "*=", cue.text()), cost);
    };
  }

  /**
   * An icon's name, or a title that only hints at the next page, says less than the link's text.
   */
  private static double costOf(Cue cue) {
    double bySource =
        switch (cue.source()) {
          case REL -> 0;
          case NAME -> NameHint.in(cue.text()).contains(NameHint.NEXT) ? 2 : 4.6;
          case LABEL -> cue.points() >= Wording.NEXT.points() ? 3 : 4.6;
          case TEXT -> 4;
          case IMAGE_FILE -> 4.7;
        };
    return bySource + (cue.isClear() ? 0 : UNCLEAR);
  }

  private Stream<Candidate> byRel() {
    String operator = link.attr("rel").equalsIgnoreCase("next") ? "=" : "~=";
    if (link.nameIs("link")) {
      return Stream.of(Candidate.of("css", "link[rel" + operator + "next]", IN_HEAD));
    }
    String selector = "a[rel" + operator + "next]" + guard.css();
    return Stream.concat(
        Stream.of(Candidate.of("css", selector, 0)), PagerScopes.optional(link).css(selector, 1));
  }

  private Stream<String> byName(Cue cue) {
    String name = cue.text();
    Element holder = cue.holder();
    String stem = Names.stem(name);
    if (stem == null
        && Names.kind(name) == Names.Kind.GENERATED
        && !PLAIN_NAME.matcher(name).matches()) {
      return Stream.empty();
    }
    String tag = CssSteps.tag(holder).css();
    return NameHint.NAMING_ATTRIBUTES.stream()
        .filter(
            attribute ->
                attribute.equals("class")
                    ? holder.hasClass(name)
                    : holder.attr(attribute).equals(name))
        .map(
            attribute -> {
              if (stem != null) {
                return tag + "[" + attribute + "*=" + Literals.css(stem) + "]";
              } else if (Literals.isCssName(name) && !attribute.startsWith("data-")) {
                return tag + (attribute.equals("id") ? "#" : ".") + name;
              }
              return tag
                  + "["
                  + attribute
                  + (attribute.equals("class") ? "~=" : "=")
                  + Literals.css(name)
                  + "]";
            });
  }

  private static Stream<String> byLabel(Cue cue) {
    String label = cue.text();
    Matcher varying = VARYING.matcher(label);
    if (!varying.find()) {
      return Stream.of(test(cue, "=", label));
    }
    // "Go to page 2, next" must not become "Go to page".
    String start = label.substring(0, varying.start()).strip();
    return Wording.of(start, false).points() >= Wording.MORE.points()
        ? Stream.of(test(cue, "^=", start))
        : Stream.empty();
  }

  private static String test(Cue cue, String operator, String value) {
    String attribute = cue.attribute().replace(":", "\\:");
    return CssSteps.tag(cue.holder()).css()
        + "["
        + attribute
        + operator
        + Literals.css(value)
        + "]";
  }

  /** The link, from a step that selects the link itself, its wrapper or something in it. */
  private Stream<Candidate> scoped(Cue cue, String step, double cost) {
    if (cue.holder().equals(link)) {
      return PagerScopes.optional(link).css(step + guard.css(), cost);
    } else if (Surroundings.withWrappers(link).contains(cue.holder())) {
      return PagerScopes.optional(cue.holder()).css(step + " a" + guard.css(), cost + 0.1);
    }
    return PagerScopes.optional(link).css("a:has(" + step + ")" + guard.css(), cost + 0.7);
  }

  /** The whole text must agree, since a headline on a later page may also have the word "next". */
  private Stream<Candidate> byText(Cue cue, double cost) {
    String text =
        XML_SPACE.matcher(Nodes.exactText(link, Deadline.current())).replaceAll(" ").trim();
    if (text.isEmpty() || text.length() > Wording.MAX_LENGTH) {
      return Stream.empty();
    }
    String test;
    if (text.indexOf('(') >= MIN_PREFIX) {
      test =
          "starts-with(normalize-space(), %s)"
              .formatted(Literals.xpath(text.substring(0, text.indexOf('(') + 1)));
    } else if (VARYING.matcher(text).find() || text.contains("\u00a0")) {
      // The last page may hold fewer items than "Next 20" says, and a no-break space is hard to
      // see.
      String pattern =
          Literals.regex(text).replaceAll("\\p{Nd}+", "\\\\d+").replace("\u00a0", "\\p{Zs}");
      test = "matches(normalize-space(), %s)".formatted(Literals.xpath("^" + pattern + "$"));
    } else {
      test = "normalize-space()=" + Literals.xpath(text);
    }
    boolean telling = cue.points() > Wording.MORE.points();
    return (telling ? PagerScopes.optional(link) : PagerScopes.needed(link))
        .xpath(start -> start + "a[" + test + "]" + guard.xpath(), cost);
  }
}
