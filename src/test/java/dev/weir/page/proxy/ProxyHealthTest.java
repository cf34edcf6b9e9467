package dev.weir.page.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailures;
import dev.weir.fetch.net.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProxyHealthTest {
  private static final long SECOND = 1_000_000_000;
  private final Proxy proxy = Proxy.parse("proxy.test:3128", "--proxy");
  private long now = 5 * SECOND;
  private final ProxyHealth health = new ProxyHealth(() -> now);

  @Test
  void aProxyThatStaysDownIsTriedAgainEverMoreRarelyAndAnAnswerEndsThat() {
    List<Long> rests = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      health.failed(proxy, "a.test", proxy.unreachable("refused"), true);
      rests.add(health.restLeft(proxy, "b.test") / SECOND);
      now += health.restLeft(proxy, "b.test");
    }
    assertThat(rests).containsExactly(10L, 10L, 20L, 40L, 80L, 160L, 300L, 300L);

    health.chosen(proxy, "b.test");
    assertThat(health.restLeft(proxy, "a.test")).isPositive();
    health.worked(proxy, "b.test");
    assertThat(health.restLeft(proxy, "a.test")).isZero();
  }

  @Test
  void aSitesRefusalRestsItForThatHostAlone() {
    health.failed(proxy, "a.test", FetchFailures.temporary(Reason.CHALLENGE, "refused"), true);

    assertThat(health.restLeft(proxy, "a.test")).isEqualTo(10 * SECOND);
    assertThat(health.restLeft(proxy, "b.test")).isZero();
  }
}
