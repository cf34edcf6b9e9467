package dev.weir.page.read;

import dev.weir.fetch.http.Response;
import dev.weir.page.call.Caller;
import dev.weir.page.call.Chain;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.PageSecrets;
import dev.weir.page.site.Site;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.Render;
import dev.weir.stage.frontier.queue.ActiveTask;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.StreamCheckpoint;
import dev.weir.stage.job.outgoing.TaskRecords;
import java.util.function.BiConsumer;

/** A page whose response has arrived, as a {@link PageReader} sees it. For one thread at a time. */
public final class LoadedPage {
  private final PageTask task;
  private final Caller caller;
  private final Fetched fetched;
  private final ActiveTask active;
  private final Chain chain;
  private final BiConsumer<TaskRecords, StreamCheckpoint> progress;
  private boolean accepted;

  /**
   * The page's owner keeps the response, and closes it once the page has been read.
   *
   * @param chain takes the requests that the page makes in the browser
   * @param progress takes the items of a streamed file, and how far they reach
   */
  public LoadedPage(
      PageTask task,
      Caller caller,
      Fetched fetched,
      ActiveTask active,
      Chain chain,
      BiConsumer<TaskRecords, StreamCheckpoint> progress) {
    this.task = task;
    this.caller = caller;
    this.fetched = fetched;
    this.active = active;
    this.chain = chain;
    this.progress = progress;
  }

  /** Whether the site or the query can tell a refusal by its content. */
  public static boolean hasBlockedIf(Site site, Query query) {
    return site.blockedIf() != null || !query.blockedIf().isEmpty();
  }

  public PageTask task() {
    return task;
  }

  public Caller caller() {
    return caller;
  }

  public Fetched fetched() {
    return fetched;
  }

  public Response response() {
    return fetched.response();
  }

  public Chain chain() {
    return chain;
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

  public PageSecrets secrets() {
    return caller.secrets(fetched.session());
  }

  public boolean isCancelled() {
    return active.isCancelled();
  }

  /**
   * The response is the page, and no refusal, so it may enter the cache. It blocks.
   *
   * @param refreshes the page sends its reader on by a meta refresh
   */
  void accept(boolean refreshes) {
    fetched.keep(refreshes);
    accepted = true;
  }

  public boolean isAccepted() {
    return accepted;
  }

  /** Blocks while Kafka is behind. */
  void awaitRoom() {
    active.awaitRoom();
  }

  /** Sends some items of a streamed file. It blocks while Kafka is behind. */
  void deliver(TaskRecords items, StreamCheckpoint reached) {
    awaitRoom();
    progress.accept(items, reached);
  }
}
