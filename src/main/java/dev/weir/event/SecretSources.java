package dev.weir.event;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the template that a URL or a form's field has if secrets were taken out of it. */
public final class SecretSources {
  private SecretSources() {}

  /** Where those secrets came from that the request cannot do without, in their order. */
  public static List<String> neededBy(@Nullable String template) {
    return template == null
        ? List.of()
        : Json.read(template)
            .valueStream()
            .filter(part -> part.isObject() && !part.path("key").asBoolean())
            .map(part -> part.path("source").asText())
            .toList();
  }
}
