package dev.weir.document.content;

import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;

/** What a page says about itself in its title, its meta tags and schema.org's terms. */
final class Declarations {
  /** The kinds of page that the rules tell apart. */
  enum PageType {
    /** A story or a blog post, whose text is usually in one container with much around it. */
    ARTICLE,
    /** A discussion, where the replies are content too. */
    THREAD,
    /** Anything else, such as a page of a manual. */
    UNDECLARED
  }

  private static final List<String> THREAD_TYPES = List.of("DiscussionForumPosting", "QAPage");
  private static final List<String> ARTICLE_TYPES = List.of("NewsArticle", "BlogPosting");
  private static final List<String> LIST_TYPES = List.of("CollectionPage", "\"ItemList\"");
  private static final Pattern PRODUCT_PATH = Pattern.compile("/(products?|p|item)/.");
  private static final Pattern LIST_PATH =
      Pattern.compile("/(collections?|category|categories|cat|c|tags?|topics|search)\\b");
  private static final String DESCRIPTION_KEY = "\"description\"";

  /** The most characters that are read of one description. */
  private static final int LONGEST_DESCRIPTION = 2_000;

  /** Once this many pairs of words are known, further descriptions are not read. */
  private static final int MOST_PAIRS = 2_000;

  private final Deadline deadline = Deadline.current();

  PageType type = PageType.UNDECLARED;

  /** Whether the page names a product, which a list of them may do too. */
  boolean product;

  /** Whether the page calls itself a list, a category or the results of a search. */
  boolean list;

  /** The {@link Line#pairsOf pairs of words} in the title. */
  final Set<Integer> title = new HashSet<>();

  /** The pairs of words in the descriptions of the page and of what it offers. */
  final Set<Integer> description = new HashSet<>();

  Declarations(Element root) {
    for (Node at = root; at != null; at = Nodes.next(at, root)) {
      deadline.tick();
      if (at instanceof Element element) {
        read(element);
      }
    }
  }

  /** Whether the page offers one product, and is no list of them or story about one. */
  boolean isOneProduct() {
    return product && !list && type == PageType.UNDECLARED;
  }

  private void read(Element element) {
    if (element.nameIs("meta")) {
      readMeta(element);
    } else if (element.nameIs("link") && element.attr("rel").equals("canonical")) {
      readAddress(element.attr("href"));
    } else if (element.nameIs("title") && title.isEmpty()) {
      addPairs(element.ownText(), title);
    } else if (element.nameIs("script") && element.attr("type").equals("application/ld+json")) {
      String json = element.data();
      readTypes(json);
      readDescriptions(json);
    } else if (element.hasAttr("itemtype")) {
      readTypes(element.attr("itemtype"));
    }
  }

  private void readMeta(Element meta) {
    String property = meta.attr("property");
    String content = meta.attr("content");
    if (property.equals("og:type")) {
      product |= content.equals("product");
      if (content.equals("article") && type != PageType.THREAD) {
        type = PageType.ARTICLE;
      }
    } else if (property.equals("og:description") || meta.attr("name").equals("description")) {
      addPairs(content, description);
    }
  }

  private void readAddress(String address) {
    product |= PRODUCT_PATH.matcher(address).find();
    list |= LIST_PATH.matcher(address).find();
  }

  private void readTypes(String types) {
    if (THREAD_TYPES.stream().anyMatch(types::contains)) {
      type = PageType.THREAD;
    } else if (type != PageType.THREAD && ARTICLE_TYPES.stream().anyMatch(types::contains)) {
      type = PageType.ARTICLE;
    }
    product |= types.contains("\"Product\"") || types.endsWith("/Product");
    list |= LIST_TYPES.stream().anyMatch(types::contains);
  }

  /** Only the words matter, so the JSON is not parsed, and may be broken. */
  private void readDescriptions(String json) {
    for (int at = json.indexOf(DESCRIPTION_KEY); at >= 0; at = json.indexOf(DESCRIPTION_KEY, at)) {
      deadline.tick();
      at += DESCRIPTION_KEY.length();
      int start = json.indexOf('"', at) + 1;
      if (start > 0) {
        at = start;
        while (at < json.length() && json.charAt(at) != '"') {
          at += json.charAt(at) == '\\' ? 2 : 1;
        }
        addPairs(json.substring(start, Math.min(at, json.length())), description);
      }
    }
  }

  private static void addPairs(String text, Set<Integer> pairs) {
    if (pairs.size() < MOST_PAIRS) {
      for (int pair : Line.pairsOf(text, LONGEST_DESCRIPTION)) {
        pairs.add(pair);
      }
    }
  }
}
