package dev.weir.recipe.value;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Request;
import dev.weir.url.Url;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page to load, and what to do with it.
 *
 * @param query the {@code Query.text} of the query to run on the page
 * @param keep all that is kept so far; shared, so never changed
 * @param paging set if {@code next} led here
 * @param referrer the page that holds the link, if that is on the web
 * @param policy that page's referrer policy, if it is stricter than a browser's default
 * @param except the patterns of the URLs to which it must not redirect
 */
public record Link(
    Url url,
    Request request,
    String query,
    ObjectNode keep,
    @Nullable Paging paging,
    @Nullable Url referrer,
    @Nullable ReferrerPolicy policy,
    List<String> except) {
  /** How much of its own URL a page lets its links tell. Stored by name. */
  public enum ReferrerPolicy {
    NO_REFERRER,
    SAME_ORIGIN,
    STRICT_ORIGIN
  }

  /** A link that is on no page, or does not know it yet. */
  public Link(Url url, Request request, String query, ObjectNode keep, @Nullable Paging paging) {
    this(url, request, query, keep, paging, null, null, List.of());
  }

  /** This link, as one that was found on a page. */
  public Link on(Url page) {
    return with(page.isFile() ? null : page.withoutCredentials().withoutFragment(), policy);
  }

  /** Whether it is a link of a crawl with a {@code depth}, whose pages load nearest first. */
  public boolean goesByLevel() {
    return paging != null && paging.kind() == Paging.Kind.LINK && paging.depth() > 0;
  }

  public Link with(Paging otherPaging) {
    return new Link(url, request, query, keep, otherPaging, referrer, policy, except);
  }

  public Link with(ObjectNode otherKeep) {
    return new Link(url, request, query, otherKeep, paging, referrer, policy, except);
  }

  public Link with(Url otherUrl) {
    return new Link(otherUrl, request, query, keep, paging, referrer, policy, except);
  }

  public Link with(Request otherRequest) {
    return new Link(url, otherRequest, query, keep, paging, referrer, policy, except);
  }

  public Link with(@Nullable Url otherReferrer, @Nullable ReferrerPolicy otherPolicy) {
    return new Link(url, request, query, keep, paging, otherReferrer, otherPolicy, except);
  }

  public Link avoiding(List<String> patterns) {
    return new Link(url, request, query, keep, paging, referrer, policy, patterns);
  }
}
