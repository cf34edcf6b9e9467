package dev.weir.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The numbered events of the fault run, and the answers that they must get. */
final class Workload {
  private static final int WIDTH = 3;

  /** Over a megabyte, so that it is read while it arrives. */
  private static final int ITEMS = 4000;

  private final Deployment weir;
  private final Site site;
  private final long[] answered;
  private int sent;

  private enum Shape {
    PAGE,
    TREE,
    BRANCHES,
    FILE;

    /** The moduli are primes, so that every shape falls on every partition. */
    static Shape of(int n) {
      return n % 997 == 300 ? FILE : n % 101 == 1 ? TREE : n % 101 == 2 ? BRANCHES : PAGE;
    }
  }

  Workload(Deployment weir, Site site, int partitions) {
    this.weir = weir;
    this.site = site;
    answered = new long[partitions];
  }

  void sendUpTo(int count) {
    weir.send(
        IntStream.range(sent, count)
            .mapToObj(n -> weir.record(n % answered.length, ("" + n).getBytes(UTF_8), event(n)))
            .toList());
    sent = count;
  }

  /** Takes note of a record, if it is its event's last. */
  void count(Answer answer) {
    int n = Integer.parseInt(answer.id());
    if (answer.kind() == Answer.Kind.DONE
        || Shape.of(n) == Shape.PAGE
        || Shape.of(n) == Shape.TREE) {
      answered[n % answered.length]++;
    }
  }

  long answered(int partition) {
    return answered[partition];
  }

  long unanswered() {
    return sent - Arrays.stream(answered).sum();
  }

  void assertAnswered() {
    assertThat(weir.answers.ids().size()).isEqualTo(sent);
    for (int n = 0; n < sent; n++) {
      String id = "" + n;
      switch (Shape.of(n)) {
        case PAGE -> assertThat(weir.answers.value(id).textValue()).isEqualTo(id);
        case TREE -> assertThat(weir.answers.value(id)).isEqualTo(Site.tree(id, WIDTH));
        case BRANCHES -> weir.answers.assertEach(id, Site.tree(id, WIDTH));
        case FILE -> weir.answers.assertEach(id, Site.items(id, ITEMS));
      }
    }
  }

  private String event(int n) {
    String tree = site.url(n, "/tree/" + n + "/" + WIDTH + "/2");
    String file = site.url(n, "/items/" + n + "/" + ITEMS);
    return switch (Shape.of(n)) {
      case PAGE -> site.url(n / answered.length, "/page/" + n);
      case TREE -> Deployment.event("" + n, tree, Site.TREE).toString();
      case BRANCHES -> Deployment.event("" + n, tree, Site.BRANCHES).toString();
      case FILE -> Deployment.event("" + n, file, Site.ITEMS).toString();
    };
  }
}
