package dev.weir.job;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Failure;
import dev.weir.event.Json;
import dev.weir.event.Problem;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.event.Secrets;
import dev.weir.extract.Link;
import dev.weir.extract.Paging;
import dev.weir.fetch.Cookies;
import dev.weir.url.Url;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page to load and query.
 *
 * @param root set if the event itself names the page
 * @param slot where its value belongs; null if its values are results of their own
 * @param problems met on the way here, for its results to report
 * @param hop set once it has been redirected
 * @param cursor set once some of its items are delivered
 * @param attempts those that had failed when it last left memory
 * @param deferred it failed during an outage of its host, and went to the end of the queue
 */
@JsonTypeName("visit")
public record Visit(
    Job job,
    long number,
    Link link,
    @Nullable Root root,
    @Nullable Slot slot,
    List<Problem> problems,
    Cookies cookies,
    @Nullable Hop hop,
    @Nullable Cursor cursor,
    int attempts,
    boolean deferred)
    implements Task {
  /** A page that has not been asked for yet. */
  public static Visit of(
      Job job,
      long number,
      Link link,
      @Nullable Root root,
      @Nullable Slot slot,
      List<Problem> problems,
      Cookies cookies) {
    return new Visit(job, number, link, root, slot, problems, cookies, null, null, 0, false);
  }

  /**
   * What only the event knows of its page.
   *
   * @param named the URL as the event spelled it
   * @param event the event without secrets, where the link alone cannot rebuild it
   */
  public record Root(String named, @Nullable ObjectNode event) {}

  /** Where the last of {@code count} redirects led. */
  public record Hop(Url url, Request request, int count) {}

  /** The URL to request next. */
  public Url url() {
    return hop == null ? link.url() : hop.url();
  }

  /** The request to send next, before the job's headers are added. */
  public Request request() {
    return hop == null ? link.request() : hop.request();
  }

  public int redirects() {
    return hop == null ? 0 : hop.count();
  }

  /** The page as the event or the link named it. */
  public String named() {
    return root == null ? link.url().shown() : root.named();
  }

  public boolean pagedBy(Paging.Kind kind) {
    Paging paging = link.paging();
    return paging != null && paging.kind() == kind;
  }

  @Override
  public String queue() {
    return url().host();
  }

  public Visit redirected(Url url, Request request, Cookies jar) {
    Hop next = new Hop(url, request, redirects() + 1);
    return new Visit(job, number, link, root, slot, problems, jar, next, cursor, 0, deferred);
  }

  public Visit at(Cursor reached) {
    return new Visit(
        job, number, link, root, slot, problems, cookies, hop, reached, attempts, deferred);
  }

  public Visit tried(int failed, boolean defer) {
    return new Visit(job, number, link, root, slot, problems, cookies, hop, cursor, failed, defer);
  }

  @Override
  public Failure failure(Reason reason, String message, int status, int attempts) {
    return new Failure(job.id(), named(), reason, status, message, attempts, link.keep(), retry());
  }

  /** An event that would try this page again, without secrets. */
  public ObjectNode retry() {
    if (root != null && root.event() != null) {
      return root.event();
    }
    ObjectNode event = Json.object().put("id", job.id()).put("url", named());
    event.set("extract", Json.read(link.query()));
    if (!link.keep().isEmpty()) {
      event.set("keep", link.keep());
    }
    ObjectNode request = link.request().toJson();
    request.setAll(job.lineage().request().toJson().retain("timeout"));
    if (request.has("timeout") || !link.request().method().equals("GET")) {
      event.set("request", request);
    }
    if (job.maxPages() != Defaults.MAX_PAGES) {
      event.put("maxPages", job.maxPages());
    }
    if (!job.steps().isEmpty()) {
      job.steps().forEach(event.putArray("steps")::add);
    }
    return Secrets.strip(event);
  }
}
