package dev.weir.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.job.Events;
import dev.weir.job.Task;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An instance that is never closed leaves its file as a crash does. */
class SuspectsTest {
  private final Task page = Events.tasks(0, "http://a.test/").get(0);
  private final Task other = Events.tasks(1, "http://a.test/").get(0);
  @TempDir Path folder;

  private Suspects start() throws IOException {
    return new Suspects(folder.resolve("running"));
  }

  @Test
  void aPageIsFailedAfterTwoCrashesAndItsBystanderIsNot() throws IOException {
    Suspects first = start();
    first.watch(page, 2).running();
    first.watch(other, 2).running();
    start().watch(page, 2).running();
    Suspects third = start();
    assertThatThrownBy(() -> third.watch(page, 2)).hasMessageContaining("died 2 times");
    assertThatCode(() -> third.watch(other, 2).close()).doesNotThrowAnyException();
  }

  @Test
  void aSuspectThatHangsHoldsUpNoOtherPage() throws Exception {
    start().watch(page, 3).running();
    Suspects second = start();
    second.watch(page, 3).running();
    Thread thread = new Thread(() -> second.watch(other, 2).close());
    thread.start();
    await().until(thread::getState, state -> state != Thread.State.RUNNABLE);
    assertThat(thread.getState()).isEqualTo(Thread.State.TERMINATED);
  }

  @Test
  void anOrderlyStopOrAWaitCountsAgainstNothing() throws IOException {
    for (int i = 0; i < 3; i++) {
      try (Suspects stopped = start()) {
        stopped.watch(page, 2).running();
      }
      Suspects.Watch stream = start().watchStream(other, 0);
      stream.running();
      stream.waiting();
    }
    Suspects last = start();
    assertThatCode(() -> last.watch(page, 1).close()).doesNotThrowAnyException();
    assertThatCode(() -> last.watchStream(other, 0).close()).doesNotThrowAnyException();
  }
}
