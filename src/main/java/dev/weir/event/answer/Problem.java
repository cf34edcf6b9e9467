package dev.weir.event.answer;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A page or a conversion that failed inside a value, at a path such as {@code books[1]}. */
public record Problem(String path, String url, Reason reason, String message) {
  /** This problem, for a value that now stands at {@code parent}. */
  public Problem under(String parent) {
    String dot = path.isEmpty() || path.startsWith("[") ? "" : ".";
    return new Problem(parent + dot + path, url, reason, message);
  }

  /** The fault for the first of these that a {@code required} has raised, or null. */
  public static @Nullable Fault failedCheck(List<Problem> problems) {
    for (Problem problem : problems) {
      if (problem.reason() == Reason.CHECK_FAILED) {
        return new Fault(Reason.CHECK_FAILED, problem.sentence());
      }
    }
    return null;
  }

  /** For a failed check, whose message starts with a verb: the field, the page and the message. */
  public String sentence() {
    return (path.isEmpty() ? "the value" : path) + " on " + url + " " + message;
  }

  public ObjectNode toJson() {
    return Json.object()
        .put("path", path)
        .put("url", url)
        .put("reason", reason.json())
        .put("message", message);
  }
}
