package dev.weir.learn.selector;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;

/**
 * The simple selectors that describe one element by itself, such as {@code .price} or {@code h1}.
 */
public final class CssSteps {
  /**
   * A simple selector.
   *
   * @param xpath the same test as a step of an XPath
   * @param cost as for a {@link Candidate}
   */
  public record Step(String css, String xpath, double cost) {
    /** This selector, a combinator (a space, {@code >} or {@code +}) and the next one. */
    Step then(char combinator, Step next) {
      String axis =
          combinator == ' ' ? "//" : combinator == '>' ? "/" : "/following-sibling::*[1]/self::";
      String sign = combinator == ' ' ? " " : " " + combinator + " ";
      return new Step((css + sign + next.css).stripLeading(), xpath + axis + next.xpath, next.cost);
    }
  }

  /** A step that costs no more than this says what its element is. */
  public static final double TELLING = 2;

  static final double BARE_TAG = 3;
  private static final int MOST_CLASSES = 8;
  private static final int MOST_ATTRIBUTES = 40;

  /** Tags that say what their element is, by how well. */
  private static final Map<String, Double> TAGS =
      Map.ofEntries(
          Map.entry("h1", 0.9),
          Map.entry("title", 1.7),
          Map.entry("main", 1.4),
          Map.entry("article", 1.6),
          Map.entry("time", 1.7),
          Map.entry("address", 1.7),
          Map.entry("h2", 1.9),
          Map.entry("header", 2.0),
          Map.entry("caption", 2.0),
          Map.entry("figcaption", 2.0),
          Map.entry("blockquote", 2.0),
          Map.entry("h3", 2.2),
          Map.entry("h4", 2.4));

  /** Attributes whose value names the element's role, and not its content. */
  private static final Pattern NAMING =
      Pattern.compile(
          "itemprop|property|name|rel|role|slot|headers|http-equiv"
              + "|data-(?:test-?id|test|qa|cy|e2e|automation-?id|hook|component|role|field|name|label"
              + "|title|th|stat|col|column|source|type|key|element|module)");

  private static final Pattern LINK_KIND =
      Pattern.compile(
          "^(?:tel|mailto):|(?<![/:])/[\\p{Alpha}_-]{3,20}[/:](?=.)|[?&][\\p{Alpha}_]{3,20}=");

  private CssSteps() {}

  /** Cheapest first. The tag is always among them. */
  public static List<Step> of(Element element) {
    Step tag = tag(element);
    List<Step> steps = new ArrayList<>(List.of(tag));
    addId(element.id(), steps);
    addClasses(element, tag, steps);
    element.attributes().asList().stream()
        .limit(MOST_ATTRIBUTES)
        .forEach(attribute -> addAttribute(tag, attribute.getKey(), attribute.getValue(), steps));
    steps.sort(Comparator.comparingDouble(Step::cost));
    return steps;
  }

  /** The step that names only the element's tag. */
  public static Step tag(Element element) {
    String name = element.tagName();
    if (!Stream.of(name.split(":", -1)).allMatch(Literals::isCssName)) {
      return new Step("*", "*", BARE_TAG + 1);
    }
    boolean chosen = element.tag().namespace().equals(Parser.NamespaceXml) || name.contains("-");
    return new Step(name.replace(':', '|'), name, chosen ? 1.2 : TAGS.getOrDefault(name, BARE_TAG));
  }

  private static void addId(String id, List<Step> steps) {
    // ASP.NET puts the ids of the containers before the control's own.
    String own = id.replaceFirst("^.*ctl\\d+.*(?=_[^_]+$)", "");
    if (!own.equals(id) && Names.isStable(own.substring(1))) {
      steps.add(test("", "id", "$=", own, 1.3));
    } else if (Names.isStable(id)) {
      double cost = cost(id) - 0.2;
      Step quoted = test("", "id", "=", id, cost);
      steps.add(Literals.isCssName(id) ? new Step("#" + id, quoted.xpath(), cost) : quoted);
    } else {
      Optional.ofNullable(Names.stem(id))
          .ifPresent(stem -> steps.add(test("", "id", "^=", stem, 1.7)));
    }
  }

  private static void addClasses(Element element, Step tag, List<Step> steps) {
    List<String> stable = new ArrayList<>();
    for (String name : element.classNames().stream().limit(MOST_CLASSES).toList()) {
      String stem = Names.stem(name);
      if (stem != null) {
        steps.add(test("", "class", "*=", stem, 1.7));
      } else if (Literals.isCssName(name)) {
        String test = "[has-class(" + Literals.xpath(name) + ")]";
        steps.add(new Step("." + name, "*" + test, cost(name)));
        steps.add(
            new Step(
                tag.css() + "." + name,
                tag.xpath() + test,
                Math.min(cost(name) + 0.1, tag.cost() + cost(name) / 2 - 0.3)));
        if (Names.isStable(name)) {
          stable.add(name);
        }
      }
    }
    stable.sort(Comparator.comparingDouble(CssSteps::cost));
    if (stable.size() > 1) {
      String first = stable.get(0);
      String second = stable.get(1);
      steps.add(
          new Step(
              "." + first + "." + second,
              "*[has-class(%s, %s)]".formatted(Literals.xpath(first), Literals.xpath(second)),
              cost(first) + 0.4));
    }
  }

  private static void addAttribute(Step tag, String name, String value, List<Step> steps) {
    if (NAMING.matcher(name).matches() && isPlain(value)) {
      boolean isMeta = tag.css().equals("meta") || tag.css().equals("link");
      double cost =
          switch (name) {
            case "itemprop" -> 0.95;
            case "role", "data-type", "data-key", "data-name", "data-title" -> 1.9;
            default -> 1.15;
          };
      steps.add(test(isMeta || name.equals("rel") ? tag.css() : "", name, "=", value, cost));
    } else if (name.equals("href") && tag.css().equals("a")) {
      // Links to one kind of page share a part of their address.
      LINK_KIND
          .matcher(value.substring(0, Math.min(value.length(), 200)))
          .results()
          .limit(3)
          .forEach(
              part ->
                  steps.add(
                      part.start() == 0 && part.group().endsWith(":")
                          ? test("a", name, "^=", part.group(), 1.3)
                          : test("a", name, "*=", part.group(), 2.1)));
    } else if (name.startsWith("data-")
        && Literals.isCssName(name)
        && !name.startsWith("data-v-")
        && Names.kind(name.substring("data-".length())) == Names.Kind.MEANING) {
      steps.add(new Step("[" + name + "]", "*[@" + name + "]", 2.1));
    }
  }

  private static boolean isPlain(String value) {
    return value.matches("[\\p{L}\\p{N} :._-]{1,40}")
        && Stream.of(value.split("[ :.]+"))
            .noneMatch(word -> Names.kind(word) == Names.Kind.GENERATED);
  }

  private static Step test(String tag, String name, String operator, String value, double cost) {
    String literal = Literals.xpath(value);
    String test =
        switch (operator) {
          case "^=" -> "starts-with(@%s, %s)";
          case "$=" -> "ends-with(@%s, %s)";
          case "*=" -> "contains(@%s, %s)";
          default -> "@%s=%s";
        };
    return new Step(
        tag + "[" + name + operator + Literals.css(value) + "]",
        (tag.isEmpty() ? "*" : tag) + "[" + test.formatted(name, literal) + "]",
        cost);
  }

  /** A name with a number in it, such as {@code field2}, is much like a position. */
  private static double cost(String name) {
    return switch (Names.kind(name)) {
      case MEANING ->
          (name.chars().anyMatch(Character::isDigit) ? 1.9 : 1.2) + name.length() / 400.0;
      case LOOKS -> 2.3;
      case STATE -> 4;
      case GENERATED -> 4.5;
    };
  }
}
