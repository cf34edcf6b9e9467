package dev.weir.recipe.query;

import dev.weir.document.Match;
import dev.weir.document.PageBody;
import dev.weir.document.text.PageFormat;
import dev.weir.document.tree.Nodes;
import dev.weir.limit.HeapShare;
import dev.weir.recipe.select.Selection;
import dev.weir.recipe.value.MatchText;
import java.util.regex.Pattern;
import org.jsoup.nodes.Comment;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/**
 * What the key {@code parse} reads in its format. Within a match, that is the text of each of the
 * node's own matches. On a whole page it is the page, and also the markup that the page carries as
 * text.
 *
 * @param sheet the sheet of a workbook; null for its first
 * @param onPage the node runs on a whole page
 * @param looksInside the node has fields or writes Markdown, neither of which a plain text would
 *     serve
 */
public record Parse(
    PageFormat format, @Nullable String sheet, boolean onPage, boolean looksInside) {
  private static final Pattern MARKUP = Pattern.compile("<|&#?\\w++;");

  /**
   * Whether a match's own text is to be read. JSON that is an object or a list has been read
   * already.
   */
  public boolean appliesTo(Match match, Selection by) {
    if (!onPage || !isMarkup()) {
      return !onPage && hasText(match);
    }
    boolean fromJson = by.jsonpath() != null || (by.finder() != null && by.finder().givesJson());
    return hasText(match)
        && (fromJson
            ? looksInside || format == PageFormat.HTML || !by.needsMarkup()
            : (looksInside || format == PageFormat.HTML)
                && (MatchText.node(match) instanceof Comment
                    || isInFeed(match)
                    || (format == PageFormat.HTML && carriesMarkup(match))));
  }

  /** For a node on a whole page: the page in this format. */
  public PageBody of(PageBody page) {
    return sheet == null ? page.as(format) : page.sheet(sheet);
  }

  /** Whether a text has a tag or an entity in it. */
  public static boolean hasMarkup(String text) {
    return MARKUP.matcher(text).find();
  }

  /** Pages keep markup for later in attributes, such as a tooltip's, and in templates. */
  private static boolean carriesMarkup(Match match) {
    boolean template =
        MatchText.node(match) instanceof Element script
            && script.nameIs("script")
            && script.attr("type").matches("(?i).*(html|template|tmpl|handlebars).*");
    return (template || match instanceof Match.Attr) && hasMarkup(MatchText.exact(match));
  }

  public static boolean hasText(Match match) {
    return !(match instanceof Match.Unreadable
        || match instanceof Match.Whole
        || (match instanceof Match.Value value && !value.json().isTextual()));
  }

  /** Whether HTML is asked for, and the match lies in a page that was read as XML. */
  private boolean isInFeed(Match match) {
    Node node = MatchText.node(match);
    return format == PageFormat.HTML
        && node != null
        && node.root() instanceof Element root
        && !Nodes.isHtml(root);
  }

  private boolean isMarkup() {
    return format == PageFormat.HTML || format == PageFormat.XML;
  }

  /** An element with elements inside, as Atom's XHTML content has, stands for its markup. */
  public Match read(Match match, HeapShare heap) {
    boolean hasElements =
        isMarkup()
            && MatchText.node(match) instanceof Element element
            && element.firstElementChild() != null;
    return PageBody.embedded(
        hasElements ? MatchText.markup(match) : MatchText.exact(match), format, heap);
  }
}
