package dev.weir.document.notice;

import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter;
import org.jspecify.annotations.Nullable;

/**
 * An HTML page that says little apart from the menus and the footer of its site. All text is in
 * lower case.
 *
 * @param headings its title, each {@code h1}, and each {@code h2} outside forms
 * @param text all that it says outside links and forms
 * @param elements those outside the menus and the footer
 * @param hasMenu it has the links of a site's ordinary page around it
 */
record Notice(List<String> headings, String text, List<Element> elements, boolean hasMenu) {
  private static final int FEWEST_IN_MENU = 5;
  private static final int LONGEST_TEXT = 1500;
  private static final Set<String> UNREAD =
      Set.of("script", "style", "template", "noscript", "svg", "nav", "footer", "aside", "dialog");
  private static final Set<String> CONTROLS = Set.of("a", "select", "textarea", "button");
  private static final Pattern FRAME =
      Pattern.compile("(?i)(^|[\\s_-])(footer|sidebar|navigation|contentinfo|dialog)($|[\\s_-])");
  private static final Pattern HIDDEN = Pattern.compile("(?i)display\\s*:\\s*none");

  /** Null if the page has more to say than a notice would. */
  static @Nullable Notice of(Document page) {
    Reader reader = new Reader();
    reader.traverse(page);
    return reader.length > LONGEST_TEXT
        ? null
        : new Notice(
            reader.headings,
            plain(reader.text.toString()),
            reader.elements,
            page.select("a[href]").size() >= FEWEST_IN_MENU);
  }

  static String plain(String text) {
    return text.toLowerCase(Locale.ROOT)
        .replace('’', '\'')
        .replaceAll("[\\s\\p{Zs}]+", " ")
        .strip();
  }

  boolean isHeaded(Pattern words) {
    return headings.stream().anyMatch(heading -> words.matcher(heading).find());
  }

  private static final class Reader implements NodeFilter {
    private final List<String> headings = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();
    private final List<Element> elements = new ArrayList<>();
    private int length;
    private int openControls;
    private int openForms;

    @Override
    public FilterResult head(Node node, int depth) {
      Deadline.current().tick();
      if (node instanceof TextNode words && openControls == 0) {
        String said = words.text().strip();
        length += said.length();
        text.append(openForms == 0 ? words.text() : "");
      } else if (node instanceof Element element) {
        if (isUnread(element)) {
          return FilterResult.SKIP_ENTIRELY;
        }
        elements.add(element);
        if (openControls == 0
            && element.normalName().matches(openForms == 0 ? "title|h[12]" : "h1")) {
          headings.add(plain(Nodes.text(element, Deadline.current())));
        }
        count(element, 1);
      }
      return length > LONGEST_TEXT ? FilterResult.STOP : FilterResult.CONTINUE;
    }

    @Override
    public FilterResult tail(Node node, int depth) {
      if (node instanceof Element element) {
        count(element, -1);
      }
      return FilterResult.CONTINUE;
    }

    private void count(Element element, int more) {
      openControls += CONTROLS.contains(element.normalName()) ? more : 0;
      openForms += element.nameIs("form") ? more : 0;
      text.append(Nodes.isBlock(element) || element.nameIs("title") ? " " : "");
    }

    private static boolean isUnread(Element element) {
      return UNREAD.contains(element.normalName())
          || (element.attributesSize() > 0
              && !element.nameIs("body")
              && !element.nameIs("html")
              && (element.hasAttr("hidden")
                  || HIDDEN.matcher(element.attr("style")).find()
                  || FRAME.matcher(element.id() + " " + element.attr("role")).find()));
    }
  }
}
