package dev.weir.learn.next;

import dev.weir.learn.page.Sample;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;
import org.jspecify.annotations.Nullable;

/**
 * What stands in and around the links of one page. It remembers what it has read of each element.
 */
final class Surroundings {
  /** How far above a link its pager may begin. */
  private static final int REACH = 6;

  /** The link of a pager holds no more nodes than this, even with an icon that is drawn in it. */
  private static final int MAX_NODES = 40;

  private static final Set<String> RIGHT_TO_LEFT = Set.of("ar", "fa", "he", "iw", "ur", "ps", "yi");

  private final IdentityHashMap<Element, Set<NameHint>> hints = new IdentityHashMap<>();
  private final Map<String, Set<NameHint>> hintsByName = new HashMap<>();
  private final IdentityHashMap<Element, Boolean> directions = new IdentityHashMap<>();
  private final boolean rightToLeftLanguage;

  Surroundings(Sample page) {
    String language = page.language();
    rightToLeftLanguage =
        language != null && RIGHT_TO_LEFT.contains(Locale.forLanguageTag(language).getLanguage());
  }

  Set<NameHint> hintsOf(Element element) {
    return hints.computeIfAbsent(
        element,
        named ->
            NameHint.namesOf(named)
                .flatMap(name -> hintsIn(name).stream())
                .collect(Collectors.toSet()));
  }

  Set<NameHint> hintsIn(String name) {
    return hintsByName.computeIfAbsent(name, NameHint::in);
  }

  /** Whether the link, or an element that holds nothing else, has such a name. */
  boolean isNamed(Element link, NameHint hint) {
    return withWrappers(link).stream().anyMatch(element -> hintsOf(element).contains(hint));
  }

  /** Whether the link or an element near above it has such a name. */
  boolean isIn(Element link, NameHint hint) {
    return hintsOf(link).contains(hint)
        || above(link).stream().anyMatch(element -> hintsOf(element).contains(hint));
  }

  boolean isInPager(Element link) {
    return isIn(link, NameHint.PAGER)
        || above(link).stream().anyMatch(Surroundings::isLabelledPager);
  }

  static boolean isLabelledPager(Element element) {
    String label = element.attr("aria-label");
    return !label.isEmpty()
        && label.length() <= Wording.MAX_LENGTH
        && NameHint.in(label).contains(NameHint.PAGER);
  }

  boolean isDisabled(Element link) {
    return isNamed(link, NameHint.DISABLED)
        || withWrappers(link).stream()
            .anyMatch(
                part -> part.hasAttr("disabled") || part.attr("aria-disabled").equals("true"));
  }

  boolean isRightToLeft(Element element) {
    Boolean known = directions.get(element);
    if (known == null) {
      Element parent = element.parent();
      known =
          element.hasAttr("dir")
              ? element.attr("dir").equalsIgnoreCase("rtl")
              : parent == null ? rightToLeftLanguage : isRightToLeft(parent);
      directions.put(element, known);
    }
    return known;
  }

  /** The nearest ancestors below the body, innermost first. */
  static List<Element> above(Element element) {
    return Stream.iterate(element.parent(), at -> at != null && !at.nameIs("body"), Element::parent)
        .limit(REACH)
        .toList();
  }

  /** The link, and up to two ancestors that hold no other element, such as its {@code li}. */
  static List<Element> withWrappers(Element link) {
    List<Element> chain = new ArrayList<>(List.of(link));
    for (Element parent : above(link)) {
      if (chain.size() > 2 || parent.childNodeSize() > MAX_NODES || parent.childrenSize() > 1) {
        break;
      }
      chain.add(parent);
    }
    return chain;
  }

  /** The element itself if it is a link, or else the first link in it. */
  static @Nullable Element firstLinkIn(Element element) {
    return element.stream()
        .filter(part -> part.nameIs("a") && part.hasAttr("href"))
        .findFirst()
        .orElse(null);
  }

  /** Whether the element is small enough to be one link or one number of a pager. */
  static boolean isSmall(Element element) {
    return element.nodeStream().limit(MAX_NODES + 1L).count() <= MAX_NODES;
  }

  /** The text of a small element, with a space where a tag divides it; else empty. */
  static String labelOf(Element element) {
    if (!isSmall(element)) {
      return "";
    }
    return element
        .nodeStream(TextNode.class)
        .map(text -> text.text().strip())
        .filter(text -> !text.isEmpty())
        .collect(Collectors.joining(" "));
  }
}
