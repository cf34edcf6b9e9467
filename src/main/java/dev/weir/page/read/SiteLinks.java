package dev.weir.page.read;

import dev.weir.page.call.FoundLinks;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Paging;
import dev.weir.stage.job.PageTask;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import java.util.Objects;
import okhttp3.HttpUrl;

/**
 * Keeps a crawl logged in. A link to the site's {@code www} twin, or to its other scheme, names the
 * same page, but would go without the user's headers or the session's cookies. Such a link is
 * therefore asked for on the origin of its own page.
 *
 * @param secrets whether the user has given headers that only the event's origin gets
 */
record SiteLinks(PageTask task, boolean secrets) {
  Link atHome(Link link) {
    Url page = task.url();
    Paging paging = link.paging();
    if (paging == null
        || paging.kind() != Paging.Kind.LINK
        || page.isFile()
        || link.url().origin().equals(page.origin())) {
      return link;
    }
    HttpUrl to = link.url().http();
    Url home =
        Objects.requireNonNull(
            Url.of(
                page.http()
                    .newBuilder()
                    .encodedPath(to.encodedPath())
                    .encodedQuery(to.encodedQuery())
                    .encodedFragment(to.encodedFragment())
                    .build()));
    String origin = task.job().lineage().origin();
    boolean losesHeaders =
        secrets && home.isOnOrUpgrades(origin) && !link.url().isOnOrUpgrades(origin);
    boolean samePage = CanonicalUrl.withinSite(home).equals(CanonicalUrl.withinSite(link.url()));
    boolean downgrades = to.isHttps() && !home.http().isHttps();
    return samePage && !downgrades && (losesHeaders || !task.cookies().areSameFor(home, link.url()))
        ? link.with(home)
        : link;
  }

  /** The same finding, with its links at home. */
  Found atHome(Found found) {
    return FoundLinks.map(found, this::atHome);
  }
}
