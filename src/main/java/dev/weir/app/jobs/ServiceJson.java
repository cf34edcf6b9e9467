package dev.weir.app.jobs;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.kafka.client.Status;
import dev.weir.recipe.schema.JsonRowSchema;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.RowType;
import dev.weir.recipe.type.ValueType;
import dev.weir.stage.admit.InstanceOffer;
import dev.weir.stage.frontier.queue.QueueSummary;
import dev.weir.stage.watch.PastRound;
import dev.weir.stage.watch.WatchStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The state of a service, as {@code weir status --json} and the HTTP API show it. */
public final class ServiceJson {
  private ServiceJson() {}

  public static ObjectNode status(Status status) {
    return Json.object()
        .put("lag", status.lag())
        .put("oldestAgeSeconds", status.oldestAgeSeconds())
        .put("instances", status.instances())
        .put("queued", status.summary().waiting())
        .set("hosts", hosts(status));
  }

  public static ArrayNode hosts(Status status) {
    ArrayNode hosts = Json.array();
    for (QueueSummary.Host host : status.hosts()) {
      hosts
          .addObject()
          .put("host", host.name())
          .put("queued", host.waiting())
          .put("why", host.why().json())
          .put("limitedBy", host.why().cause());
    }
    return hosts;
  }

  public static ArrayNode watches(List<WatchStatus> watches) {
    ArrayNode list = Json.array();
    for (WatchStatus watch : watches) {
      ObjectNode json =
          list.addObject()
              .put("name", watch.name())
              .put("url", watch.url())
              .put("records", watch.records())
              .put("running", watch.running());
      if (watch.variant() != null) {
        json.put("variant", watch.variant());
      }
      if (watch.last() != null) {
        json.set("lastRound", watch.last().toJson().put("endedAt", time(watch.lastEndedAt())));
      }
      ArrayNode rounds = json.putArray("rounds");
      for (PastRound round : watch.past()) {
        rounds.add(
            round
                .summary()
                .toJson()
                .put("endedAt", time(round.endedAt()))
                .put("count", round.count()));
      }
      if (watch.id() != null) {
        json.put("id", watch.id())
            .put("everySeconds", watch.everyMillis() / 1000)
            .put("nextRound", time(watch.nextAt()));
      }
    }
    return list;
  }

  /** The recipes in use, with the counts of all instances added up. */
  public static ArrayNode recipes(List<InstanceOffer> offers) {
    Map<String, List<InstanceOffer.Offered>> byName = new TreeMap<>();
    for (InstanceOffer offer : offers) {
      offer
          .recipes()
          .forEach(
              recipe ->
                  byName.computeIfAbsent(recipe.name(), name -> new ArrayList<>()).add(recipe));
    }
    return Json.array().addAll(byName.values().stream().map(ServiceJson::recipe).toList());
  }

  private static ObjectNode recipe(List<InstanceOffer.Offered> instances) {
    InstanceOffer.Offered latest = instances.get(instances.size() - 1);
    ResultType type = ResultType.of(latest.type());
    long results = instances.stream().mapToLong(InstanceOffer.Offered::results).sum();
    ObjectNode json =
        Json.object()
            .put("name", latest.name())
            .put("version", latest.version())
            .put("each", latest.each());
    if (latest.topic() != null) {
      json.put("topic", latest.topic());
    }
    ObjectNode rates = json.put("results", results).putObject("fillRates");
    if (results > 0 && type.value() instanceof ValueType.Fields value) {
      for (String field : value.fields().keySet()) {
        long missing =
            instances.stream().mapToLong(one -> one.missing().getOrDefault(field, 0L)).sum();
        rates.put(field, Math.max(0, results - missing) / (double) results);
      }
    }
    return json.set("schema", JsonRowSchema.of(latest.name(), new RowType(type)));
  }

  /** To the second. */
  public static String time(long millis) {
    return Instant.ofEpochSecond(millis / 1000).toString();
  }
}
