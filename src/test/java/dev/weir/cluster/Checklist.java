package dev.weir.cluster;

import static org.assertj.core.api.Assertions.fail;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Checks each record of the fault run as it arrives, and fails at the first that is wrong, doubled
 * or a failure. An event that has all its records takes one bit. Event {@code n} has the id {@code
 * n}, and was sent to partition {@code n % partitions}. For one thread.
 */
final class Checklist {
  /**
   * The records that an event must get.
   *
   * @param values of its results, all different, in any order
   * @param done whether it also gets a closing record
   */
  record Expected(List<JsonNode> values, boolean done) {}

  /** What an event that has some of its records still lacks. */
  private static final class Missing {
    final int results;
    final Set<JsonNode> values;
    boolean done;

    Missing(Expected expected) {
      results = expected.values().size();
      values = new HashSet<>(expected.values());
      done = expected.done();
    }
  }

  private final IntFunction<Expected> expected;
  private final BitSet complete = new BitSet();
  private final Map<Integer, Missing> begun = new HashMap<>();
  private final long[] answered;
  private final long[] others;
  private int sent;
  private long records;

  Checklist(int partitions, IntFunction<Expected> expected) {
    this.expected = expected;
    answered = new long[partitions];
    others = new long[partitions];
  }

  /** From now on, the events below this number may have records. */
  void expectUpTo(int count) {
    sent = count;
  }

  void check(Answer answer) {
    records++;
    int n = number(answer);
    if (answer.kind() == Answer.Kind.FAILURES) {
      fail("event %d has a failure: %s", n, answer.body());
    }
    if (complete.get(n)) {
      fail("doubled: event %d had all its records before %s", n, answer.body());
    }
    Missing missing = begun.computeIfAbsent(n, key -> new Missing(expected.apply(key)));
    if (answer.kind() == Answer.Kind.DONE) {
      checkDone(n, missing, answer.body());
    } else if (!missing.values.remove(answer.value())) {
      boolean known = expected.apply(n).values().contains(answer.value());
      fail("%s: a result of event %d, %s", known ? "doubled" : "wrong", n, answer.body());
    }
    if (missing.values.isEmpty() && !missing.done) {
      begun.remove(n);
      complete.set(n);
      answered[n % answered.length]++;
    }
  }

  long records() {
    return records;
  }

  boolean isAnswered(int n) {
    return complete.get(n);
  }

  /** How many events of an input partition have all their records. */
  long answered(int partition) {
    return answered[partition] + others[partition];
  }

  /** Counts an offset that is no numbered event as answered. Call it before that is sent. */
  void passOver(int partition) {
    others[partition]++;
  }

  long unanswered() {
    return sent - Arrays.stream(answered).sum();
  }

  /** Names the first few events that lack records, for a failure's message. */
  String describeUnanswered() {
    List<String> first =
        IntStream.iterate(
                complete.nextClearBit(0), n -> n < sent, n -> complete.nextClearBit(n + 1))
            .limit(10)
            .mapToObj(n -> begun.containsKey(n) ? n + lacks(begun.get(n)) : "" + n)
            .toList();
    return unanswered() + " events are unanswered, starting with " + first;
  }

  private static String lacks(Missing missing) {
    return " (lacks %d of %d results%s)"
        .formatted(missing.values.size(), missing.results, missing.done ? " and its done" : "");
  }

  private static void checkDone(int n, Missing missing, JsonNode done) {
    if (!missing.done) {
      fail("doubled: event %d needs no further done record, but got %s", n, done);
    }
    if (done.path("results").asInt(-1) != missing.results || done.path("failures").asInt(-1) != 0) {
      fail("wrong: event %d has %d results and no failures, but got %s", n, missing.results, done);
    }
    missing.done = false;
  }

  private int number(Answer answer) {
    try {
      int n = Integer.parseInt(answer.id());
      if (n >= 0 && n < sent && answer.id().equals("" + n)) {
        return n;
      }
    } catch (NumberFormatException e) {
      // It is as unknown as a number that was not sent.
    }
    return fail("wrong: no event has the id of %s", answer.body());
  }
}
