package dev.weir.app.editor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.app.client.Client;
import dev.weir.app.jobs.EventCheck;
import dev.weir.app.jobs.Scrapes;
import dev.weir.app.learn.LoadQuery;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.page.read.PageCopy;
import dev.weir.recipe.query.Render;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Has the service load pages for the editor, so that its guard, pace and logins hold. The copies
 * lie in a topic, where every server of the API finds them by their ids. For any thread.
 */
public final class PageCopies implements AutoCloseable {
  private static final int LARGEST = 16 << 20;

  /** A page's tree, with what is worked out about it, takes up to so many times its size. */
  private static final int HEAP_PER_BYTE = 40;

  private static final Pattern ID = Pattern.compile("(\\d{1,9})-(\\d{1,18})");

  private final Client client;
  private final Scrapes scrapes;
  private final Cache<String, ShownPage> parsed =
      Caffeine.newBuilder()
          .maximumWeight(Runtime.getRuntime().maxMemory() / 4 / HEAP_PER_BYTE)
          .<String, ShownPage>weigher((id, page) -> page.size())
          .expireAfterAccess(Duration.ofMinutes(30))
          .build();

  public PageCopies(Client client, EventCheck check) {
    this.client = client;
    scrapes = new Scrapes(client, check, List.of(OutgoingRecord.Channel.COPIES));
  }

  /** Sends the event for a page, which is loaded as this query says. */
  public Scrapes.Pending request(Url url, LoadQuery query) {
    return send(url, query.at(url, Render.OFF), "");
  }

  /** The same for a picture or a style sheet that this page names. */
  public Scrapes.Pending requestFile(Url url, Url page) {
    return send(
        url, Json.object().put("render", false).put("xpath", "$status"), CanonicalUrl.domain(page));
  }

  private Scrapes.Pending send(Url url, ObjectNode query, String namedBy) {
    ObjectNode event = Json.object().put("url", url.toString());
    event.putArray("steps");
    return scrapes.send(event.set("extract", query), Map.of(Job.COPY_HEADER, namedBy));
  }

  /** A result's file, as the console takes it. */
  public static ObjectNode file(JsonNode result) {
    PageCopy copy = PageCopy.of(result, LARGEST);
    return Json.object()
        .put("url", copy.page().finalUrl().shown())
        .put("type", Objects.requireNonNullElse(copy.page().contentType(), ""))
        .put("base64", Base64.getEncoder().encodeToString(copy.bytes()));
  }

  /** The page of a result that has just come. */
  ShownPage open(String id, JsonNode result) {
    ShownPage page = new ShownPage(PageCopy.of(result, LARGEST));
    parsed.put(id, page);
    return page;
  }

  /** Null if the copy has expired. */
  @Nullable ShownPage find(String id) {
    Matcher place = ID.matcher(id);
    if (!place.matches()) {
      throw Fault.invalid("page", "must be the id of a page that has been loaded");
    }
    ShownPage known = parsed.getIfPresent(id);
    if (known != null) {
      return known;
    }
    JsonNode result =
        client.scan(
            scan ->
                Optional.ofNullable(
                        scan.at(
                            client.names.topic(OutgoingRecord.Channel.COPIES),
                            Integer.parseInt(place.group(1)),
                            Long.parseLong(place.group(2))))
                    .map(Json::read)
                    .orElseGet(Json::object));
    return result.has("value") ? open(id, result) : null;
  }

  @Override
  public void close() {
    scrapes.close();
  }
}
