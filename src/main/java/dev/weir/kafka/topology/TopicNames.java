package dev.weir.kafka.topology;

import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The names of a deployment's topics, groups and stores, which all follow from {@code --name}. */
public record TopicNames(String prefix) {
  /** The stores, each of which has a changelog topic. Their names are stored. */
  public enum Store {
    /** The position of the admit stage, and how many jobs it began. */
    ADMITTED,
    QUEUES,
    /** The position of the fetch stage, and per input partition the jobs that it closed. */
    FETCHED,
    JOBS,
    /** The same for the crawl stage. */
    CRAWLED;

    /** The stores that hold a stage's position and its counts of jobs. */
    public static final List<Store> COUNTING = List.of(ADMITTED, FETCHED, CRAWLED);

    String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public String urls() {
    return topic(Channel.URLS);
  }

  public String topic(Channel channel) {
    return prefix + "." + channel.name().toLowerCase(Locale.ROOT);
  }

  /** What each frontier partition holds, and the state of each watch, for {@code weir status}. */
  public String status() {
    return topic(Channel.STATUS);
  }

  public String changelog(Store store) {
    return engineGroup() + "-" + store.id() + "-changelog";
  }

  /** The topic whose stage keeps the store. */
  public String source(Store store) {
    return switch (store) {
      case ADMITTED -> urls();
      case QUEUES, FETCHED -> topic(Channel.FRONTIER);
      case JOBS, CRAWLED -> topic(Channel.CRAWL);
    };
  }

  /** The topics that hold unfinished work and progress. None can be replaced without the others. */
  public List<String> internal() {
    return Stream.concat(
            Stream.of(Channel.FRONTIER, Channel.CRAWL).map(this::topic),
            Stream.of(Store.values()).map(this::changelog))
        .toList();
  }

  /** What to grant a right on, if Weir lacks it for this topic. */
  public String grantFor(String topic) {
    return topic.startsWith(prefix) ? "the topics that start with " + prefix : "that topic";
  }

  /** The group with no members whose lag is the number of unanswered events. */
  public String lagGroup() {
    return prefix;
  }

  /** The Streams application. Its own lag is near zero however much work is stored. */
  public String engineGroup() {
    return prefix + "-engine";
  }
}
