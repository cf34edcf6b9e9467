package dev.weir.event.answer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One answer.
 *
 * @param resultId no other result has it
 * @param url the page as the event or the link named it
 * @param fetchedAt as {@link #time} writes it
 * @param sources for a watch: by path, a hash of the page that gave each member of a list. It tells
 *     which member a failed page stands for, and is in no output
 */
public record Result(
    String resultId,
    String id,
    String url,
    String finalUrl,
    int status,
    String fetchedAt,
    JsonNode value,
    ObjectNode keep,
    List<Problem> problems,
    @Nullable Map<String, Long> sources) {

  private static final DateTimeFormatter MILLIS =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter();

  /** A result that a release before 0.3.0 has stored gets its id when it is read. */
  public Result {
    resultId = Objects.requireNonNullElseGet(resultId, ResultIds::next);
  }

  /** A new result. */
  public Result(
      String id,
      String url,
      String finalUrl,
      int status,
      String fetchedAt,
      JsonNode value,
      ObjectNode keep,
      List<Problem> problems) {
    this(ResultIds.next(), id, url, finalUrl, status, fetchedAt, value, keep, problems, null);
  }

  /** A time in UTC, always with milliseconds. */
  public static String time(Instant instant) {
    return MILLIS.format(instant);
  }

  public Result with(JsonNode newValue, List<Problem> newProblems) {
    return new Result(
        resultId, id, url, finalUrl, status, fetchedAt, newValue, keep, newProblems, sources);
  }

  /** The fault that takes this result's place, if something required is not in it; else null. */
  public @Nullable Fault failedCheck() {
    return Problem.failedCheck(problems);
  }

  public ObjectNode toJson() {
    ObjectNode json =
        Json.object()
            .put("id", id)
            .put("resultId", resultId)
            .put("url", url)
            .put("finalUrl", finalUrl)
            .put("status", status)
            .put("fetchedAt", fetchedAt)
            .set("value", value);
    if (!keep.isEmpty()) {
      json.set("keep", keep);
    }
    if (!problems.isEmpty()) {
      ArrayNode list = json.putArray("problems");
      problems.forEach(problem -> list.add(problem.toJson()));
    }
    return json;
  }
}
