package dev.weir.learn.next;

import dev.weir.learn.selector.Names;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;

/**
 * What a class, an id or an image's file name says about a part of a pager. Such names are mostly
 * English on sites in any language.
 */
enum NameHint {
  NEXT(
      "\\w{0,8}next(?! ?(?:js|image|level|gen|day|step|cloud))\\w{0,10}|nxt|forward|fwd|older|suivant|siguiente|weiter|volgende"),
  /** Unlike {@link #NEXT}, it is never the name of a link to newer posts. */
  OLDER("older"),
  MORE(
      "(?:load|show|view|see) ?more|morelink|more (?:link|results|posts|items|button|btn)|infinite"),
  RIGHT_ARROW(
      "(?:chevron|angle|arrow|arr|caret|triangle) ?(?:\\w+ )?(?:right|r)|right ?(?:arrow|chevron)"),
  LEFT_ARROW(
      "(?:chevron|angle|arrow|arr|caret|triangle) ?(?:\\w+ )?(?:left|l)|left ?(?:arrow|chevron)"),
  BACK("prev(?!iew|ent)\\w*|\\w*prev|back|backward|newer"),
  END("last|first|end|lastpage|double|angles|chevrons|fast|step forward"),
  PAGER(
      "pagin\\w+|\\w*pager\\w?|\\w*paging|\\w+pagination|pages|pg|pgs|pagenavi\\w*|nav links|page ?bar|multipage"
          + "|pages? ?(?:nav\\w*|links|numbers|nums?|list|box|selector|switcher|controls?)"
          + "|posts navigation|navigation pages|listnav"),
  /** Parts of a page whose own "Next" leads to another slide, month or article. */
  WIDGET(
      "\\w*carousel|\\w*slider|slideshow|swiper|slick|owl|lightbox|\\w*calendar|datepicker|wizard"
          + "|(?:post|article|product|entry|image) nav(?:igation)?|adjacent|nav single"),
  /** A forum may offer the pages of the board above the thread there. */
  BREADCRUMB("breadcrumbs?"),
  SIDEBAR("sidebar|widget"),
  DISABLED("disabled?|unavailable|deactivated"),
  CURRENT(
      "(?<!not |non |un |in )(?:current\\w*|curr?|curpage|active\\w*|selected|aktiv|aktuell|actif|activo|attivo|actual|atual|courant|sel|act|on|now|here|this ?(?:page|class))");

  static final List<String> NAMING_ATTRIBUTES =
      List.of("class", "id", "data-testid", "data-test", "data-id", "data-role");

  private static final int MAX_LENGTH = 400;
  private static final Pattern SPACE = Pattern.compile("\\s+");

  private final Pattern words;

  NameHint(String words) {
    this.words = Pattern.compile("(?<![^ ])(?:" + words + ")(?![^ ])");
  }

  /** The element's classes, id and like names. */
  static Stream<String> namesOf(Element element) {
    return NAMING_ATTRIBUTES.stream()
        .map(element::attr)
        .filter(names -> !names.isEmpty())
        .flatMap(
            names -> SPACE.splitAsStream(names.substring(0, Math.min(names.length(), MAX_LENGTH))));
  }

  static Set<NameHint> in(String name) {
    String spaced = String.join(" ", Names.words(name));
    Set<NameHint> hints = EnumSet.noneOf(NameHint.class);
    for (NameHint hint : values()) {
      if (hint.words.matcher(spaced).find()) {
        hints.add(hint);
      }
    }
    // "prev-next" is the name of both links, and "double-arrow-right" that of the last page.
    if (hints.contains(NEXT) && hints.contains(BACK)) {
      hints.removeAll(Set.of(NEXT, BACK));
    }
    if (hints.contains(END)) {
      hints.removeAll(Set.of(NEXT, RIGHT_ARROW, LEFT_ARROW));
    }
    return hints;
  }
}
