package dev.weir.page.browser.traffic;

import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.WebStorage;
import dev.weir.page.browser.devtools.Network;
import dev.weir.recipe.extract.Extractor;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.Render;
import dev.weir.recipe.value.Link;
import dev.weir.url.Url;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A page to render.
 *
 * @param url where the browser takes the document to be from
 * @param document the response for that URL, which has been loaded already
 * @param storage what the browser's storage starts with
 * @param logsIn the page is a step of a login, whose cookies and storage are wanted
 * @param extractor runs the query on the page while it changes
 * @param loggedIn the page has credentials, so a 401 or 403 from its site is no usual answer
 * @param cancelled is asked often
 */
public record Visit(
    Link link,
    Url url,
    Network.Reply document,
    Render render,
    Cookies cookies,
    @Nullable WebStorage storage,
    boolean logsIn,
    String userAgent,
    Duration timeout,
    Network network,
    Extractor extractor,
    boolean loggedIn,
    BooleanSupplier cancelled) {
  public Query query() {
    return Query.of(link.query());
  }
}
