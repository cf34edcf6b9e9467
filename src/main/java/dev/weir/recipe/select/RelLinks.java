package dev.weir.recipe.select;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.Match;
import dev.weir.document.Matches;
import dev.weir.document.text.PageFormat;
import dev.weir.recipe.value.MatchText;
import dev.weir.recipe.value.Page;
import dev.weir.url.Url;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;

/**
 * The links with a {@code rel}: those of the {@code Link} header, or else those of the page's
 * {@code link} and {@code a} elements.
 */
public final class RelLinks extends Finder {
  /** A link of RFC 8288, with its parameters. A comma may stand in the address, and in quotes. */
  private static final Pattern LINK = Pattern.compile("<([^<>]*+)>((?:\"[^\"]*+\"|[^,<\"])*+)");

  private static final Pattern PARAMETER =
      Pattern.compile(";\\s*+([\\w*-]++)\\s*+=\\s*+(?:\"([^\"]*+)\"|([^;]*+))");

  private final String rel;

  public RelLinks(String rel) {
    super("rel=" + rel, Input.HEADERS);
    this.rel = rel;
  }

  @Override
  public Matches find(Match from, PageContext context) {
    List<Match> links =
        inHeader(context.page(), rel).stream()
            .<Match>map(url -> new Match.Value(TextNode.valueOf(url.shown())))
            .toList();
    boolean markup =
        !(from instanceof Match.Whole whole)
            || whole.body().format() == PageFormat.HTML
            || whole.body().format() == PageFormat.XML;
    if (!links.isEmpty() || !markup || !(MatchText.node(from) instanceof Element root)) {
      return Matches.of(links.iterator());
    }
    return Matches.of(
        root.stream()
            .filter(
                element ->
                    element.hasAttr("href")
                        && names(element.attr("rel"), rel)
                        && element.normalName().matches("a|(.*:)?link"))
            .map(element -> new Match.Attr(element, "href", element.attr("href")))
            .toList()
            .iterator());
  }

  /**
   * The links of the {@code Link} header alone, to which the page's {@code <base>} does not apply.
   */
  public static List<Url> inHeader(Page page, String rel) {
    return page.headers().apply("Link").stream()
        .flatMap(line -> LINK.matcher(line).results())
        .filter(link -> names(relOf(link.group(2)), rel))
        .map(link -> page.finalUrl().resolve(link.group(1)))
        .filter(Objects::nonNull)
        .toList();
  }

  private static String relOf(String parameters) {
    return PARAMETER
        .matcher(parameters)
        .results()
        .filter(found -> found.group(1).equalsIgnoreCase("rel"))
        .map(found -> found.group(2) != null ? found.group(2) : found.group(3))
        .findFirst()
        .orElse("");
  }

  private static boolean names(String relations, String rel) {
    return !relations.isEmpty()
        && Stream.of(relations.split("\\s+")).anyMatch(rel::equalsIgnoreCase);
  }
}
