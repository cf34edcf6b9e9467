package dev.weir.app.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.app.client.Client;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import dev.weir.kafka.client.NewestFirst;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The changes that a watch has reported, as far as Kafka still has them. For any thread. */
public record WatchChanges(Client client) {
  private static final Pattern CURSOR =
      Pattern.compile("\\d{1,9}_\\d{1,18}(-\\d{1,9}_\\d{1,18})*+");

  /**
   * The newest first.
   *
   * @param source the URL of one of the watch's events; null for all of them
   * @param variant beside a source; null for the first
   * @param after the {@code next} of an earlier page
   */
  public JobAnswers.AnswerPage page(
      String watch,
      @Nullable String source,
      @Nullable String variant,
      @Nullable String after,
      int most) {
    Map<Integer, Long> before = after == null ? Map.of() : parse(after);
    String start = watch + "/";
    NewestFirst.Values found =
        client.scan(
            scan ->
                new NewestFirst(scan, client.names.topic(OutgoingRecord.Channel.CHANGES))
                    .read(
                        before,
                        most,
                        (key, value) ->
                            key != null
                                && new String(key, UTF_8).startsWith(start)
                                && isOf(Json.read(value), watch, source, variant)));
    String next =
        found.before().entrySet().stream()
            .map(place -> place.getKey() + "_" + place.getValue())
            .collect(Collectors.joining("-"));
    return new JobAnswers.AnswerPage(found.values(), next.isEmpty() ? null : next, !next.isEmpty());
  }

  /** The list of watches shows a long URL cut short. */
  private static boolean isOf(
      JsonNode change, String watch, @Nullable String source, @Nullable String variant) {
    String own = change.path("source").asText();
    return change.path("watch").asText().equals(watch)
        && (source == null
            || ((source.equals(own) || source.equals(UserObject.shorten(own)))
                && Objects.equals(variant, change.path("variant").textValue())));
  }

  private static Map<Integer, Long> parse(String after) {
    if (!CURSOR.matcher(after).matches()) {
      throw Fault.invalid("after", "must be the next of an earlier page");
    }
    Map<Integer, Long> offsets = new HashMap<>();
    for (String place : after.split("-", -1)) {
      String[] numbers = place.split("_", -1);
      offsets.put(Integer.valueOf(numbers[0]), Long.valueOf(numbers[1]));
    }
    return offsets;
  }
}
