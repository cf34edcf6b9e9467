package dev.weir.event;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** A page or a conversion that failed inside a value, at a path such as {@code books[1]}. */
public record Problem(String path, String url, Reason reason, String message) {
  /** This problem, for a value that now stands at {@code parent}. */
  public Problem under(String parent) {
    String dot = path.isEmpty() || path.startsWith("[") ? "" : ".";
    return new Problem(parent + dot + path, url, reason, message);
  }

  public ObjectNode toJson() {
    return Json.object()
        .put("path", path)
        .put("url", url)
        .put("reason", reason.json())
        .put("message", message);
  }
}
