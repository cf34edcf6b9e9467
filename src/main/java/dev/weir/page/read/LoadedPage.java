package dev.weir.page.read;

import dev.weir.fetch.http.Response;
import dev.weir.page.call.Caller;
import dev.weir.page.call.Chain;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.PageSecrets;
import dev.weir.page.site.Site;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.Render;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.StreamCheckpoint;
import dev.weir.stage.job.outgoing.TaskRecords;
import java.util.function.BiConsumer;

/**
 * A page whose response has arrived, as a {@link PageReader} sees it. The page's owner closes the
 * response once it has been read.
 *
 * @param chain takes the requests that the page makes in the browser
 * @param progress takes some items of a streamed file, and how far they reach
 */
public record LoadedPage(
    PageTask task,
    Caller caller,
    Fetched fetched,
    Chain chain,
    BiConsumer<TaskRecords, StreamCheckpoint> progress) {

  /** Whether the site or the query can tell a refusal by its content. */
  public static boolean hasBlockedIf(Site site, Query query) {
    return site.blockedIf() != null || !query.blockedIf().isEmpty();
  }

  public Response response() {
    return fetched.response();
  }

  public Site site() {
    return caller.site(task.url());
  }

  public Query query() {
    return Query.of(task.link().query());
  }

  public Render render() {
    return query().render(site().render());
  }

  PageSecrets secrets() {
    return caller.secrets(fetched.session());
  }

  public boolean isCancelled() {
    return caller.turns().isCancelled();
  }

  /**
   * The response is the page, and no refusal, so it may enter the cache. It blocks.
   *
   * @param refreshes the page sends its reader on by a meta refresh
   */
  void accept(boolean refreshes) {
    fetched.keep(refreshes);
    caller.cache().noteAccepted();
  }

  /** Blocks while Kafka is behind. */
  void awaitRoom() {
    caller.turns().awaitRoom();
  }
}
