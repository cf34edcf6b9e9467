package dev.weir.cli.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** When a collection is asked for. The benchmark's part {@code heap} measures a real heap. */
class OldGenerationTest {
  private long usedMb;

  @Test
  void aSmallHeapIsCollectedAfterEach64MbOfGarbage() {
    assertThat(sizesAtCollections(20)).containsExactly(129L, 85L, 85L);
  }

  @Test
  void aLargeHeapIsCollectedOnceItHasDoubled() {
    assertThat(sizesAtCollections(1000)).containsExactly(129L, 259L, 519L);
  }

  /** Grows a heap by 1 MB at a time, of which at most this much is in use, to three collections. */
  private List<Long> sizesAtCollections(long liveMb) {
    List<Long> sizes = new ArrayList<>();
    OldGeneration heap =
        new OldGeneration(
            () -> usedMb << 20,
            () -> {
              sizes.add(usedMb);
              usedMb = Math.min(usedMb, liveMb);
            });
    while (sizes.size() < 3 && usedMb < 1000) {
      usedMb++;
      heap.trim();
    }
    return sizes;
  }
}
