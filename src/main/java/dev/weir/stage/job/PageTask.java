package dev.weir.stage.job;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Event;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.event.answer.Failure;
import dev.weir.event.answer.Problem;
import dev.weir.fetch.http.Cookies;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Paging;
import dev.weir.stage.job.draft.Placement;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A page to load and query.
 *
 * @param root set if the event itself names the page
 * @param placement where its value belongs; null if its values are results of their own
 * @param problems met on the way here, for its results to report
 * @param hop set once it has been redirected
 * @param checkpoint set once some of its items are delivered
 * @param attempts those that had failed when it last left memory
 * @param outages how many outages of its host it has failed in
 * @param item set if a retry loads the page for one failed result, or for its {@link #LINKS}; see
 *     {@code PageItems}
 */
@JsonIgnoreProperties({"deferred", "caught", "onset"}) // Release 0.2.0 stored these about outages.
@JsonTypeName("page")
public record PageTask(
    Job job,
    long number,
    Link link,
    @Nullable Root root,
    @Nullable Placement placement,
    List<Problem> problems,
    Cookies cookies,
    @Nullable Hop hop,
    @Nullable StreamCheckpoint checkpoint,
    int attempts,
    int outages,
    @Nullable String item)
    implements Task {
  /** The {@code item} of a page that is loaded again only to follow its {@code next} links. */
  public static final String LINKS = "links";

  /** A page that has not been asked for yet. */
  public static PageTask of(
      Job job,
      long number,
      Link link,
      @Nullable Root root,
      @Nullable Placement placement,
      List<Problem> problems,
      Cookies cookies) {
    return new PageTask(
        job, number, link, root, placement, problems, cookies, null, null, 0, 0, null);
  }

  /**
   * What only the event knows of its page.
   *
   * @param named the URL as the event spelled it
   * @param event the event without secrets, where the link alone cannot rebuild it
   * @param whole for a join, which is retried as a whole, the event as it was produced
   */
  public record Root(String named, @Nullable ObjectNode event, byte @Nullable [] whole) {}

  /**
   * Where the last of {@code count} redirects led.
   *
   * @param referrer the last page on the way that led on by a refresh
   * @param temporary one of them was not permanent, so the page may depend on where it began
   */
  public record Hop(
      Url url, Request request, int count, @Nullable Url referrer, boolean temporary) {}

  /** The page that the next request comes from, if any. */
  public @Nullable Url referrer() {
    return hop != null && hop.referrer() != null ? hop.referrer() : link.referrer();
  }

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

  /** Whether its job may have opened a session, by a form or by beginning with a POST. */
  public boolean mayHaveLoggedIn() {
    return job.keepsProxy() || job.lineage().request().method().equals("POST");
  }

  /** Whether its cookies may hold a session that its job has opened on an earlier page. */
  private boolean mayNeedSession() {
    return hasEarlierCookies() && mayHaveLoggedIn();
  }

  private boolean hasEarlierCookies() {
    return root == null && !cookies.equals(Cookies.NONE);
  }

  /**
   * Whether a retry can trust what the page gives. By then its job's session may have ended, and
   * only a check would keep a logged-out page from becoming a result.
   */
  public boolean isSafeToRetry() {
    Paging paging = link.paging();
    return !mayNeedSession()
        || (paging != null && paging.required())
        || Query.of(link.query()).checksPage();
  }

  public boolean isForLinks() {
    return LINKS.equals(item);
  }

  public boolean pagedBy(Paging.Kind kind) {
    Paging paging = link.paging();
    return paging != null && paging.kind() == kind;
  }

  @Override
  public String queue() {
    return url().host();
  }

  public PageTask redirected(Url url, Request request, Cookies jar, boolean temporary) {
    return with(
        new Hop(
            url,
            request,
            redirects() + 1,
            hop == null ? null : hop.referrer(),
            temporary || (hop != null && hop.temporary())),
        jar,
        0);
  }

  /** The same task, with its last redirect leading to this URL and request instead. */
  public PageTask ledTo(Url url, Request request) {
    Hop last = Objects.requireNonNull(hop);
    return with(
        new Hop(url, request, last.count(), last.referrer(), last.temporary()), cookies, attempts);
  }

  /** As {@link #redirected}, by a page that has loaded. */
  public PageTask refreshed(Url url, Cookies jar) {
    return with(
        new Hop(
            url, Request.GET, redirects() + 1, url().withoutCredentials().withoutFragment(), true),
        jar,
        0);
  }

  @SuppressWarnings("ReferenceEquality") // Most responses set no cookie, and leave the same jar.
  public PageTask with(Cookies jar) {
    return jar == cookies ? this : with(hop, jar, attempts);
  }

  private PageTask with(@Nullable Hop next, Cookies jar, int failed) {
    return new PageTask(
        job, number, link, root, placement, problems, jar, next, checkpoint, failed, outages, item);
  }

  public PageTask at(StreamCheckpoint reached) {
    return new PageTask(
        job, number, link, root, placement, problems, cookies, hop, reached, attempts, outages,
        item);
  }

  public PageTask tried(int failed, int inOutages) {
    return new PageTask(
        job,
        number,
        link,
        root,
        placement,
        problems,
        cookies,
        hop,
        checkpoint,
        failed,
        inOutages,
        item);
  }

  /** The page from its own URL and with all its attempts, but after the items that it has given. */
  public PageTask again(Job as, long newNumber, @Nullable String onlyItem) {
    return new PageTask(
        as, newNumber, link, root, placement, problems, cookies, null, checkpoint, 0, 0, onlyItem);
  }

  @Override
  public Failure failure(Reason reason, String message, int status, int attempts) {
    return new Failure(job.id(), named(), reason, status, message, attempts, link.keep(), retry());
  }

  /** Whether the URL, as it is shown, would ask for another page. A session is not missed. */
  private static boolean lacksSecret(Url url) {
    return url.hidesPart()
        ? !url.shown().equals(CanonicalUrl.withoutSession(url).withoutCredentials().toString())
            || url.shown().contains(Url.REDACTED)
        : url.template() != null && url.shown().contains(Url.REDACTED);
  }

  /** An event that would try this page again, without secrets. */
  public ObjectNode retry() {
    if (root != null && root.event() != null) {
      return root.event();
    }
    ObjectNode event = Json.object().put("id", job.id()).put("url", named());
    if (job.rows() != null && job.watch() == null) {
      event.put("recipe", job.recipe()); // So that the page's rows still reach the recipe's topic.
    }
    event.set("extract", Json.read(link.query()));
    if (!link.keep().isEmpty()) {
      event.set("keep", link.keep());
    }
    ObjectNode request = link.request().toJson();
    request.setAll(job.lineage().request().toJson().retain("timeout"));
    if (link.url().isOnOrUpgrades(job.lineage().origin())) {
      request.setAll(job.lineage().request().toJson().retain("headers"));
    }
    if (link.request().method().equals("GET")
        && !link.request().hasBody()
        && !request.has("timeout")) {
      request.remove("method");
    }
    event.set("request", request);
    event.setAll(job.options().json());
    if (lacksSecret(link.url())) {
      event.putArray(Event.OMITTED).add("password");
    }
    if (mayNeedSession()) {
      // Without the session that the job's form or POST began, a site may give its logged-out page.
      event.withArrayProperty(Event.OMITTED).add("session");
    }
    return EventRedactor.strip(event, hasEarlierCookies());
  }
}
