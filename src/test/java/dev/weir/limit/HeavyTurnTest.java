package dev.weir.limit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class HeavyTurnTest {
  @Test
  void heavyPagesWaitForEachOtherWhileLightOnesGoOn() throws InterruptedException {
    int turns = (int) Math.max(1, Math.min(Runtime.getRuntime().maxMemory() / (192 << 20), 128));
    AtomicInteger heavy = new AtomicInteger();
    CompletableFuture<Void> end = new CompletableFuture<>();
    List<Thread> pages = new ArrayList<>();
    for (int i = 0; i < turns + 3; i++) {
      pages.add(new Thread(() -> page(2L * HeavyTurn.LIGHT, heavy, end)));
      pages.get(i).start();
    }
    try {
      await().until(() -> pages.stream().allMatch(t -> t.getState() == Thread.State.WAITING));
      assertThat(heavy).hasValue(turns);

      AtomicInteger light = new AtomicInteger();
      page(HeavyTurn.LIGHT, light, CompletableFuture.completedFuture(null));
      assertThat(light).hasValue(1);
    } finally {
      end.complete(null);
    }
    for (Thread page : pages) {
      page.join();
    }
    assertThat(heavy).hasValue(turns + 3);
  }

  private static void page(long values, AtomicInteger built, CompletableFuture<Void> end) {
    HeavyTurn.onPage(
        () -> {
          try (HeapShare heap = new HeapShare()) {
            heap.addValue(values);
            built.incrementAndGet();
            return end.join();
          }
        });
  }
}
