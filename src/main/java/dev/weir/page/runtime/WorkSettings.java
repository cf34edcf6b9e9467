package dev.weir.page.runtime;

import dev.weir.page.browser.devtools.BrowserSettings;
import dev.weir.page.cache.CacheSettings;
import dev.weir.page.site.Site;
import dev.weir.page.site.Sites;
import dev.weir.stage.frontier.pace.Politeness;
import dev.weir.stage.job.PageTask;
import dev.weir.step.Steps;
import dev.weir.url.Url;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How an instance runs tasks.
 *
 * @param sites gives the settings that hold now; they may change at any time
 * @param outageWait how long the pages of a host that was answering wait for it to come back
 * @param headers for the origin of each event's own URL; never stored
 * @param trusted the pages that the address guard lets pass
 * @param extractTimeout for one page, or one item of a streamed file
 * @param stepTimeout for all the steps of one result
 * @param folder of this instance's own, which outlasts a crash
 * @param baseUrl where a page that is read from a file counts as coming from
 * @param files the folder for {@code as: file}, if there is one
 * @param maxFile the size of one such file
 * @param cache null if no responses are kept
 */
public record WorkSettings(
    Politeness politeness,
    Supplier<Sites> sites,
    Duration outageWait,
    Map<String, String> headers,
    Predicate<PageTask> trusted,
    long maxBody,
    Duration extractTimeout,
    Steps steps,
    Duration stepTimeout,
    Path folder,
    @Nullable Url baseUrl,
    @Nullable Path files,
    long maxFile,
    @Nullable CacheSettings cache,
    BrowserSettings browser) {

  public boolean offline() {
    return cache != null && cache.offline();
  }

  public Site site(String host) {
    return sites.get().of(host);
  }
}
