package dev.weir.page.browser;

import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.WebStorage;
import dev.weir.recipe.value.Page;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page as the browser has shown it.
 *
 * @param dom the bytes to run the query on
 * @param cookies what the pages that it leads to should send
 * @param storage set for a step of a login
 * @param doubt says why the page may be incomplete, if it may be
 * @param skipped the names of the optional actions that found no target
 */
@SuppressWarnings("ArrayRecordComponent") // It is never changed or compared.
public record Rendering(
    Page page,
    byte[] dom,
    Cookies cookies,
    @Nullable WebStorage storage,
    @Nullable String doubt,
    List<String> skipped) {
  public Rendering with(Cookies other) {
    return new Rendering(page, dom, other, storage, doubt, skipped);
  }
}
