package dev.weir.app.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fetch.http.FileHandleLimits;
import org.junit.jupiter.api.Test;

class HandleBudgetTest {
  @Test
  void socketsAndFilesTogetherStayWithinWhatIsLeft() {
    for (int left = FileHandleLimits.least(1); left < 2000; left++) {
      FileHandleLimits limits = new HandleBudget(300 + left, 300).fit(256);
      assertThat(limits.concurrency() + limits.idle() + limits.bodyFiles()).isLessThan(left);
      assertThat(limits.bodyFiles()).isGreaterThan(limits.concurrency());
    }
  }

  @Test
  void theIdleConnectionsGoBeforeTheConcurrency() {
    int wanted = FileHandleLimits.wanted(256);
    assertThat(new HandleBudget(wanted, 0).notice(256)).isNull();
    assertThat(new HandleBudget(wanted, 1).notice(256)).contains("idle").doesNotContain("lowers");
    assertThat(new HandleBudget(wanted, wanted / 2).notice(256)).contains("lowers --concurrency");
  }
}
