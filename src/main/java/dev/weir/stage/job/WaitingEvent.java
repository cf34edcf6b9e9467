package dev.weir.stage.job;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Event;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.answer.Failure;
import org.jspecify.annotations.Nullable;

/**
 * An event whose recipe is not ready yet, as when the schema registry is down. It waits in a queue
 * of its own, where it holds up no other event, counts in the lag and can be cancelled. Once the
 * recipe is ready, the event is admitted again.
 *
 * @param job stands in for the job that the event will begin, with the same place and id
 * @param offset this, the key and the value are those of the event's record
 */
@JsonTypeName("event")
public record WaitingEvent(Job job, long offset, byte @Nullable [] key, byte @Nullable [] value)
    implements Task {
  /** No host name starts like this. */
  private static final String PREFIX = "/recipes/";

  public static boolean isQueue(String queue) {
    return queue.startsWith(PREFIX);
  }

  @Override
  public long number() {
    return 0;
  }

  @Override
  public String queue() {
    return PREFIX + job.recipe();
  }

  @Override
  public Failure failure(Reason reason, String message, int status, int attempts) {
    ObjectNode event = EventRedactor.strip(Event.read(value)).put("id", job.id()).without("watch");
    ObjectNode keep = event.get("keep") instanceof ObjectNode kept ? kept : Json.object();
    return new Failure(
        job.id(), event.path("url").textValue(), reason, status, message, attempts, keep, event);
  }
}
