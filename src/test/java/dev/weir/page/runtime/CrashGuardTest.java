package dev.weir.page.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.stage.admit.Events;
import dev.weir.stage.job.Task;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An instance that is never closed leaves its file as a crash does. */
class CrashGuardTest {
  private final Task page = Events.tasks(0, "http://a.test/").get(0);
  private final Task other = Events.tasks(1, "http://a.test/").get(0);
  @TempDir Path folder;

  private CrashGuard start() throws IOException {
    return new CrashGuard(folder.resolve("running"));
  }

  @Test
  void aPageIsFailedAfterTwoCrashesAndItsBystanderIsNot() throws IOException {
    CrashGuard first = start();
    first.watch(page, 2).running();
    first.watch(other, 2).running();
    start().watch(page, 2).running();
    CrashGuard third = start();
    assertThatThrownBy(() -> third.watch(page, 2)).hasMessageContaining("died 2 times");
    assertThatCode(() -> third.watch(other, 2).close()).doesNotThrowAnyException();
  }

  @Test
  void aSuspectThatHangsHoldsUpNoOtherPage() throws Exception {
    start().watch(page, 3).running();
    CrashGuard second = start();
    second.watch(page, 3).running();
    Thread thread = new Thread(() -> second.watch(other, 2).close());
    thread.start();
    await().until(thread::getState, state -> state != Thread.State.RUNNABLE);
    assertThat(thread.getState()).isEqualTo(Thread.State.TERMINATED);
  }

  @Test
  void anOrderlyStopOrAWaitCountsAgainstNothing() throws IOException {
    for (int i = 0; i < 3; i++) {
      try (CrashGuard stopped = start()) {
        stopped.watch(page, 2).running();
      }
      CrashGuard.Watch stream = start().watchStream(other, 0);
      stream.running();
      stream.waiting();
    }
    CrashGuard last = start();
    assertThatCode(() -> last.watch(page, 1).close()).doesNotThrowAnyException();
    assertThatCode(() -> last.watchStream(other, 0).close()).doesNotThrowAnyException();
  }
}
