package dev.weir.job;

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
 */
public record Visit(
    Job job,
    long number,
    Link link,
    @Nullable Root root,
    @Nullable Slot slot,
    List<Problem> problems,
    Cookies cookies,
    @Nullable Hop hop,
    @Nullable Cursor cursor)
    implements Task {
  static final int TAG = 1;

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
    return new Visit(job, number, link, root, slot, problems, jar, next, cursor);
  }

  public Visit at(Cursor reached) {
    return new Visit(job, number, link, root, slot, problems, cookies, hop, reached);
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

  @Override
  public byte[] toBytes() {
    WireOut out = job.write(new WireOut().number(TAG)).number(number);
    Codec.write(out, link);
    out.optional(root, (o, r) -> o.text(r.named()).optional(r.event(), WireOut::object));
    Codec.write(out.optional(slot, Slot::write), problems);
    return out.bytes(cookies.toBytes())
        .optional(
            hop, (o, h) -> Codec.write(o.text(h.url().toString()).number(h.count()), h.request()))
        .optional(cursor, Cursor::write)
        .toBytes();
  }

  static Visit read(WireIn in) {
    return new Visit(
        Job.read(in),
        in.number(),
        Codec.link(in),
        in.optional(i -> new Root(i.text(), i.optional(WireIn::object))),
        in.optional(Slot::read),
        Codec.problems(in),
        Cookies.of(in.bytes()),
        in.optional(Visit::readHop),
        in.optional(Cursor::read));
  }

  private static Hop readHop(WireIn in) {
    Url url = Codec.url(in);
    int count = in.count();
    return new Hop(url, Codec.request(in), count);
  }
}
