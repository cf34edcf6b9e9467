package dev.weir.learn.next;

import static java.util.Objects.requireNonNull;

import dev.weir.document.Match;
import dev.weir.learn.page.Sample;
import dev.weir.recipe.value.LinkResolver;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Where a page stands on its site, as far as that is known, and where its links lead from there.
 */
final class PageAddress {
  /** Lets the relative links of a saved file be compared. The name is reserved. */
  private static final Url NOWHERE = requireNonNull(Url.parse("http://saved.invalid/"));

  private static final int MAX_LINK_LENGTH = 4096;

  private final Url url;
  private final @Nullable UrlParts parts;

  /** False for a canonical URL with no page number, which all the list's pages may share. */
  private final boolean exact;

  private final LinkResolver resolver;

  PageAddress(Sample page) {
    boolean saved = page.url().isFile();
    Url known = saved ? declaredIn(page.tree()) : page.url();
    url = known == null ? NOWHERE : known;
    parts = known == null ? null : UrlParts.of(known);
    exact = parts != null && (!saved || parts.position() != null);
    resolver = new LinkResolver(url);
    if (page.whole().match() instanceof Match.Whole whole) {
      resolver.readFrom(whole.body());
    }
  }

  private static @Nullable Url declaredIn(Document tree) {
    return tree.select("link[rel=canonical], meta[property=og:url]").stream()
        .map(element -> Url.parse(element.attr(element.nameIs("link") ? "href" : "content")))
        .filter(url -> url != null && !url.isFile())
        .findFirst()
        .orElse(null);
  }

  /** The attribute that holds the address of a link, or of an option in a select box. */
  static String attributeOf(Element link) {
    return link.nameIs("option") ? "value" : "href";
  }

  /** The page that a link loads; null for {@code #top}, {@code javascript:} and the like. */
  @Nullable Url targetOf(Element link) {
    String href = link.attr(attributeOf(link)).strip();
    if (href.isEmpty() || href.startsWith("#") || href.length() > MAX_LINK_LENGTH) {
      return null;
    }
    // An option's value is mostly a bare number, which only a script or a form turns into a URL.
    if (link.nameIs("option") && href.chars().noneMatch(c -> "/?.".indexOf(c) >= 0)) {
      return null;
    }
    Url target = resolver.resolve(href, new Match.Markup(link));
    return target == null ? null : target.withoutFragment();
  }

  UrlStep stepTo(Url target) {
    UrlParts link = UrlParts.of(target);
    if (parts == null) {
      return UrlStep.to(link);
    }
    UrlStep step = UrlStep.between(parts, link);
    boolean counted = step == UrlStep.NEXT_NUMBER || step == UrlStep.JUMPS;
    return counted && !exact ? UrlStep.to(link) : step;
  }

  boolean isOnOtherSite(Url target) {
    return parts != null && !CanonicalUrl.site(target.host()).equals(CanonicalUrl.site(url.host()));
  }
}
