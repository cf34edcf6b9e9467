package dev.weir.learn.field;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.learn.history.Reading;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What has become of one query.
 *
 * @param query as it should be now
 * @param before what it gave, in words for the user
 * @param now what {@code query} gives, likewise
 * @param sample one value that it gives, by which the engine can confirm it
 * @param why for one that is broken, the reason why it was left alone
 */
public record Verdict(
    Kind kind, ObjectNode query, String before, String now, @Nullable JsonNode sample, String why) {
  /** The states that a query can be in. */
  public enum Kind {
    /** It gives the old value, or one that has merely changed. */
    WORKS,
    EMPTY_BEFORE,
    /** It gives nothing, as it did in most of the old records. */
    OFTEN_EMPTY,
    /** There is no telling whether it works. */
    UNCHECKED,
    MENDED,
    BROKEN
  }

  public static Verdict of(Kind kind, ObjectNode query, List<Reading> before, List<Reading> now) {
    JsonNode sample =
        now.stream().filter(Reading::isFilled).map(Reading::value).findFirst().orElse(null);
    return new Verdict(kind, query, Shown.all(before), Shown.all(now), sample, "");
  }

  public static Verdict unchecked(String why) {
    return new Verdict(Kind.UNCHECKED, Json.object(), "", "", null, why);
  }

  public Verdict because(String reason) {
    return new Verdict(kind, query, before, now, sample, reason);
  }

  public Verdict withQuery(ObjectNode whole) {
    return new Verdict(kind, whole, before, now, sample, why);
  }

  public boolean givesValue() {
    return kind == Kind.WORKS || kind == Kind.MENDED;
  }
}
