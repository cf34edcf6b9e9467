package dev.weir.app.jobs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.client.Client;
import dev.weir.event.Fault;
import dev.weir.kafka.client.BatchReader;
import dev.weir.kafka.client.SharedSender;
import dev.weir.stage.admit.ClientHeaders;
import dev.weir.stage.store.JobKeys;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Checks the events of a request, and sends all of them or none. For any thread. */
public record JobIntake(Client client, EventCheck check) {
  /**
   * Returns the job's id once the cluster has its events.
   *
   * @param key if there is one, a request that repeats it sends nothing more
   */
  public String submit(JobRequest request, @Nullable String key) {
    String id = request.id() != null ? request.id() : newId(key);
    request
        .events()
        .forEach(
            (place, event) -> {
              try {
                check.check(event.put("id", id), Map.of());
              } catch (Fault fault) {
                throw JobRequest.at(place, fault);
              }
            });
    List<ObjectNode> events = List.copyOf(request.events().values());
    if (key == null) {
      client.send(events);
      return id;
    }
    String name = HexFormat.of().formatHex(JobKeys.digest(id, key));
    String mark = name + request.digest();
    try {
      client.run(
          () ->
              client.sender.sendAllIf(
                  name, () -> isNew(id, name, mark), events, Map.of(ClientHeaders.REQUEST, mark)));
    } catch (SharedSender.Overtaken e) {
      throw new Refusal(
          Refusal.Kind.KEY_IN_USE,
          "another request with this Idempotency-Key is under way; try again");
    }
    return id;
  }

  /** A key gives the same id each time, so that a repeat finds the job's record. */
  private static String newId(@Nullable String key) {
    return (key == null ? UUID.randomUUID() : UUID.nameUUIDFromBytes(JobKeys.digest(key)))
        .toString();
  }

  private boolean isNew(String id, String name, String mark) {
    BatchReader.Found job = new Jobs(client).find(id);
    List<String> earlier = job.record().requests;
    if (earlier.stream().noneMatch(other -> other.startsWith(name))) {
      return true;
    } else if (!job.certain()) {
      throw new Refusal(
          Refusal.Kind.NOT_NOW,
          "an open transaction on %s hides whether this request came before; try again"
              .formatted(client.names.urls()));
    } else if (!earlier.contains(mark)) {
      throw new Refusal(
          Refusal.Kind.KEY_REUSED,
          "this Idempotency-Key came with another body before; use a new key");
    }
    return false;
  }
}
