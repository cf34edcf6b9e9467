package dev.weir.kafka.topics;

import dev.weir.event.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Collects what Weir had to do without while it prepared its topics, and says it in one line. */
final class TopicWarning {
  private static final Logger LOG = LoggerFactory.getLogger(TopicWarning.class);

  private final Set<String> leftOut = new TreeSet<>();
  private final Set<String> replaced = new TreeSet<>();
  private final Set<String> hidden = new TreeSet<>();
  private @Nullable String limit;

  /** Notes how a new topic's settings differ from those that Weir first asked for. */
  void created(Map<String, String> asked, Map<String, String> given) {
    asked.forEach(
        (key, value) -> {
          String taken = given.get(key);
          if (taken == null) {
            leftOut.add(key);
          } else if (!taken.equals(value)) {
            replaced.add(key + "=" + taken);
          }
        });
  }

  /** Notes a setting that Weir would check, but that the cluster does not show. */
  void hidden(String key) {
    hidden.add(key);
  }

  /** Notes that a topic cannot carry results of more than so many bytes. */
  void limited(int result, String topic) {
    limit =
        "Results are limited to %s, as Kafka would not let topic %s take larger records."
            .formatted(Units.showSize(result), topic);
  }

  /** Says nothing if nothing was noted. */
  void log() {
    List<String> choices = new ArrayList<>();
    if (!leftOut.isEmpty()) {
      choices.add("left out " + String.join(", ", leftOut));
    }
    if (!replaced.isEmpty()) {
      choices.add("settled for " + String.join(", ", replaced));
    }
    List<String> sentences = new ArrayList<>();
    if (!choices.isEmpty()) {
      sentences.add(
          "Kafka refused some settings for the new topics, so Weir %s. That loses no records, but finished work may stay on the brokers' disks for longer."
              .formatted(String.join(" and ", choices)));
    }
    if (limit != null) {
      sentences.add(limit);
    }
    if (!hidden.isEmpty()) {
      sentences.add(
          "Weir could not check %s, which Kafka does not show."
              .formatted(String.join(", ", hidden)));
    }
    if (!sentences.isEmpty()) {
      LOG.warn("{} See docs/kafka.md.", String.join(" ", sentences));
    }
  }

  static String show(Map<String, String> settings) {
    return settings.entrySet().stream()
        .map(setting -> setting.getKey() + "=" + setting.getValue())
        .sorted()
        .collect(Collectors.joining(", "));
  }
}
