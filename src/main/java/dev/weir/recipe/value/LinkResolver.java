package dev.weir.recipe.value;

import dev.weir.document.Match;
import dev.weir.document.PageBody;
import dev.weir.document.text.PageFormat;
import dev.weir.document.tree.Nodes;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.url.PageCharset;
import dev.weir.url.Url;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/** Resolves the links of one page, as a browser does. One thread only. */
public final class LinkResolver {
  private static final Pattern SCHEME = Pattern.compile("(?i)(?!https?:)[a-z][a-z\\d+.-]*:");

  /** Lends a local file the rules of an HTTP URL. The name is reserved, and is never requested. */
  private static final String FILE_HOST = "http://file.invalid";

  private final Url page;
  private @Nullable PageBody body;
  private @Nullable Url base;

  public LinkResolver(Url page) {
    this.page = page;
  }

  /** Names the document whose {@code <base>} counts, also for strings that a query computes. */
  public void readFrom(PageBody document) {
    body = document;
  }

  /** An element's {@code href} or {@code src}, else the match's text; null if that is blank. */
  public static @Nullable String textOf(Match match) {
    boolean anchor = false;
    if (match instanceof Match.Markup markup && markup.node() instanceof Element element) {
      if (element.hasAttr("href") || element.hasAttr("src")) {
        return element.attr(element.hasAttr("href") ? "href" : "src");
      }
      anchor = element.nameIs("a") && Nodes.isHtml(element);
    }
    if (match instanceof Match.Value value
        && !value.json().isTextual()
        && !value.json().isNumber()) {
      return null;
    }
    String text = MatchText.plain(match);
    // The words of an anchor with no href, such as a disabled "Next", name no page.
    return text.isBlank() || (anchor && Url.parse(text) == null) ? null : text;
  }

  /** The HTTP or HTTPS URL that a link at a match names, or null. */
  public @Nullable Url resolve(String link, Match at) {
    PageBody html = body;
    boolean inHtml = html != null && html.as(PageFormat.HTML).treeIfParsed() != null;
    return baseAt(at)
        .resolve(html != null && inHtml ? PageCharset.inQuery(link, html::charset) : link);
  }

  /** The value of {@code as: link}. Links such as {@code mailto:} are absolute as they stand. */
  public Draft absolute(String link, Match at) {
    Url url = resolve(link, at);
    if (url != null) {
      // A relative link inherits the page's password, which is no part of the document.
      boolean inherited = Objects.equals(url.credentials(), page.credentials());
      return Drafts.text(inherited ? url.shown() : url.toString());
    }
    if (SCHEME.matcher(link.strip()).lookingAt()) {
      return Drafts.text(link.strip());
    }
    Url standIn = page.isFile() ? Url.parse(FILE_HOST + page.file().toUri().getRawPath()) : null;
    Url local = standIn == null ? null : standIn.resolve(link);
    return local != null
        ? Drafts.text(local.toString().replace(FILE_HOST, "file://"))
        : new Draft.Broken(Reason.EXTRACT_ERROR, "'" + UserObject.shorten(link) + "' is not a URL");
  }

  private Url baseAt(Match match) {
    Node node =
        match instanceof Match.Attr attribute
            ? attribute.owner()
            : match instanceof Match.Markup markup ? markup.node() : null;
    if (node != null && node.root() instanceof Element root && !Nodes.isHtml(root)) {
      return xmlBase(node);
    }
    Element frame = body != null && body.isRendered() ? frameAround(node) : null;
    if (frame != null) {
      return Objects.requireNonNullElse(page.resolve(frame.attr("xml:base")), page);
    }
    Document html = body == null || base != null ? null : body.as(PageFormat.HTML).treeIfParsed();
    if (html != null) {
      base = htmlBase(html);
    }
    return base == null ? page : base;
  }

  /** The root element of the innermost frame of a rendered page that holds this node, if any. */
  private static @Nullable Element frameAround(@Nullable Node node) {
    for (Node at = node; at != null; at = at.parentNode()) {
      Node parent = at.parentNode();
      if (at instanceof Element root
          && parent != null
          && (parent.nameIs("iframe") || parent.nameIs("frame"))) {
        return root;
      }
    }
    return null;
  }

  private Url htmlBase(Document html) {
    for (Node at = html; at != null; at = Nodes.next(at, html)) {
      if (at instanceof Element element
          && element.nameIs("base")
          && element.hasAttr("href")
          && Nodes.isHtml(element)
          && frameAround(element) == null) {
        return Objects.requireNonNullElse(page.resolve(element.attr("href")), page);
      }
    }
    return page;
  }

  private Url xmlBase(@Nullable Node node) {
    if (node == null) {
      return page;
    }
    Url outer = xmlBase(node.parentNode());
    return node instanceof Element && node.hasAttr("xml:base")
        ? Objects.requireNonNullElse(outer.resolve(node.attr("xml:base")), outer)
        : outer;
  }
}
