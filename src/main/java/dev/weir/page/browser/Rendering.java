package dev.weir.page.browser;

import dev.weir.fetch.http.Cookies;
import dev.weir.recipe.value.Page;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page as the browser has shown it.
 *
 * @param dom the bytes to run the query on
 * @param cookies what the pages that it leads to should send
 * @param doubt says why the page may be incomplete, if it may be
 * @param skipped the names of the optional actions that found no target
 */
@SuppressWarnings("ArrayRecordComponent") // It is never changed or compared.
public record Rendering(
    Page page, byte[] dom, Cookies cookies, @Nullable String doubt, List<String> skipped) {}
