package dev.weir.document.content;

import dev.weir.document.content.Roles.Role;
import dev.weir.limit.Deadline;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * What a class name, a heading or a short line speaks of. Unlike a {@link Role}, a topic decides
 * nothing by itself: the {@link LineModel} has learned what each is worth. A set of topics is an
 * {@code int} with one bit for each.
 */
enum Topic {
  REVIEW("review reviews rating ratings stars testimonial testimonials verified helpful"),
  RELATED(
      "related recommended recommendations recommendation similar also upsell upsells cross recently"
          + " viewed popular trending bought like more explore other latest recent"),
  DESCRIPTION(
      "description desc details detail overview about features feature benefits highlights summary"
          + " excerpt intro"),
  SPECIFICATION(
      "spec specs specification specifications attributes dimensions materials material ingredients"
          + " technical care"),
  PRODUCT("product products pdp sku"),
  PRICE("price prices pricing money"),
  PURCHASE(
      "cart buy checkout wishlist shipping delivery returns stock quantity qty payment warranty"
          + " compare"),
  OPTION("swatch swatches variant variants option options size color colour select selector"),
  FILTER("filter filters facet facets sort sorting refinement refine dropdown"),
  ITEM("card cards item tile result results grid listing collection teaser"),
  POST("post message comment reply answer topic thread postbody"),
  TEXT("content body text prose rte richtext rich wysiwyg markdown entry article"),
  TITLE("title heading headline name subtitle"),
  USER("user username author avatar member poster profile byline by"),
  STANDING(
      "signature sig badge badges rank stats joined posts messages reputation reactions likes"),
  TIME("date time posted published updated ago edited"),
  QUOTE("quote blockquote wrote said"),
  QUESTION("faq faqs question questions accordion"),
  SLIDE("carousel slider slide swiper slick gallery"),
  HERO("hero banner"),
  HEADER("header head top"),
  FOOTER("footer bottom"),
  MENU("nav navigation menu breadcrumb breadcrumbs pagination toc"),
  SIDE("sidebar aside widget rail"),
  OVERLAY("modal popup drawer dialog tooltip overlay popover"),
  ACTION("button btn cta actions action link click view read learn shop"),
  ACCOUNT("newsletter subscribe sign signup login log register email contact form"),
  LEGAL("cookie cookies privacy copyright rights terms disclaimer disclosure legal affiliate"),
  SHARE("share social facebook twitter follow"),
  MOBILE("mobile hidden hide");

  private static final Map<String, Integer> BY_WORD = byWord();

  private final String words;

  Topic(String words) {
    this.words = words;
  }

  private static Map<String, Integer> byWord() {
    Map<String, Integer> topics = new HashMap<>();
    for (Topic topic : values()) {
      TagSets.setOf(topic.words).forEach(word -> topics.merge(word, topic.bit(), (a, b) -> a | b));
    }
    return topics;
  }

  @SuppressWarnings("EnumOrdinal") // The bits are never stored.
  int bit() {
    return 1 << ordinal();
  }

  /** The topics of the words in a text or in class names. */
  static int allIn(String text, Deadline deadline) {
    int topics = 0;
    for (int start = 0, end; start < text.length(); start = end) {
      end = start + 1;
      if (Character.isLetter(text.charAt(start))) {
        deadline.tick();
        end = ClassWords.endOfWord(text, start, text.length());
        topics |= BY_WORD.getOrDefault(text.substring(start, end).toLowerCase(Locale.ROOT), 0);
      }
    }
    return topics;
  }
}
