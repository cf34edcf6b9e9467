package dev.weir.app.editor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.app.client.Client;
import dev.weir.event.Event;
import dev.weir.event.Fault;
import dev.weir.event.Flag;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import dev.weir.kafka.client.NewestFirst;
import dev.weir.learn.repair.Before;
import dev.weir.recipe.value.Drafts;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.watch.WatchStatus;
import dev.weir.url.Url;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a repair needs of a watch in the service's topics: its recipe, and earlier results.
 */
record WatchPast(Client client, RecipeFiles files) {
  private static final int MOST_RESULTS = 2000;
  private static final int MOST_PAGES_READ = 10;

  /**
   * What the topics say of a watch.
   *
   * @param recipeName null if the event has a query of its own
   * @param page one that has given values, and so shows what has changed
   */
  record Known(
      String recipe,
      @Nullable String recipeName,
      String page,
      List<String> vanished,
      Before.Results results) {
    /** False if the page only leads to those that give results. */
    boolean isPageOfResult() {
      return results.results().stream().anyMatch(result -> page.equals(result.url()));
    }
  }

  Known find(String name, String source, @Nullable String variant) {
    WatchStatus watch =
        client.watches().stream()
            .filter(one -> one.name().equals(name) && one.url().equals(source))
            .filter(one -> Objects.equals(one.variant(), variant))
            .findFirst()
            .orElseThrow(() -> Fault.invalid("name", "there is no such watch of that URL"));
    JsonNode event =
        newest(OutgoingRecord.Channel.URLS, 1, (key, value) -> isEventOf(watch, value)).stream()
            .findFirst()
            .orElseGet(Json::object);
    String id = Objects.requireNonNullElse(watch.id(), event.path("id").asText());
    List<String> vanished = watch.last() == null ? List.of() : watch.last().vanished();
    List<Before.Result> results = new ArrayList<>();
    Map<String, String> loadedAt = new HashMap<>();
    for (JsonNode result :
        newest(
            OutgoingRecord.Channel.RESULTS,
            MOST_RESULTS,
            (key, value) ->
                Arrays.equals(key, id.getBytes(UTF_8))
                    && isEvidence(Json.read(value), event, vanished))) {
      String url = result.path("url").asText();
      String time = result.path("fetchedAt").asText();
      // Of each page, only its last good round counts.
      if (loadedAt.computeIfAbsent(url, first -> time).equals(time)) {
        results.add(0, new Before.Result(url, result.path("value")));
      }
    }
    if (results.isEmpty()) {
      throw Fault.invalid(
          "",
          "Kafka has no results of this watch from before the change; use weir repair with --before or --cache");
    }
    String page = watch.last() == null ? null : watch.last().unmatchedPage();
    return new Known(
        recipeOf(event),
        event.path("recipe").textValue(),
        page != null
            ? page
            : Objects.requireNonNullElse(
                results.get(vanished.isEmpty() ? 0 : results.size() - 1).url(), source),
        vanished,
        new Before.Results(results, true));
  }

  private String recipeOf(JsonNode event) {
    String recipe =
        event.has("extract")
            ? RecipeDraft.write(event.get("extract"))
            : files.read(event.path("recipe").asText());
    if (recipe == null) {
      throw Fault.invalid(
          "",
          "this server does not have the watch's recipe; give it "
              + Flag.RECIPES
              + ", or use weir repair");
    }
    return recipe;
  }

  private static boolean isEventOf(WatchStatus watch, byte[] record) {
    try {
      // Most events are of no watch, and this is far quicker than reading them.
      JsonNode event =
          new String(record, UTF_8).contains("\"watch\"") ? Event.read(record) : Json.object();
      Url url = Url.parse(event.path("url").asText());
      return url != null
          && (watch.id() == null || watch.id().equals(event.path("id").asText(watch.id())))
          && event.path("watch").path("name").asText().equals(watch.name())
          && UserObject.shorten(url.shown()).equals(watch.url());
    } catch (Fault noEvent) {
      return false;
    }
  }

  /** The job may have other events too, with other recipes. */
  private static boolean isEvidence(JsonNode result, JsonNode event, List<String> fields) {
    JsonNode value = result.path("value");
    return result.path("recipe").equals(event.path("recipe"))
        && (value.isObject() ? value.valueStream() : Stream.of(value))
            .anyMatch(part -> !Drafts.isEmpty(part))
        && fields.stream().allMatch(field -> value.has(field) && !Drafts.isEmpty(value.get(field)));
  }

  /** The first page of the topic, from its end, that has any wanted record. */
  private List<JsonNode> newest(
      OutgoingRecord.Channel topic, int most, BiPredicate<byte @Nullable [], byte[]> wanted) {
    Map<Integer, Long> before = Map.of();
    for (int page = 1; ; page++) {
      Map<Integer, Long> from = before;
      NewestFirst.Values found =
          client.scan(
              scan -> new NewestFirst(scan, client.names.topic(topic)).read(from, most, wanted));
      before = found.before();
      if (!found.values().isEmpty() || before.isEmpty() || page == MOST_PAGES_READ) {
        return found.values().stream().map(Json::read).toList();
      }
    }
  }
}
