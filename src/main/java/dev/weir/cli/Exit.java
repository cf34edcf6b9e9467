package dev.weir.cli;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** How the process ends, by itself or on a signal. */
final class Exit {
  private static final Duration GRACE = Duration.ofSeconds(25);
  private static final CompletableFuture<Integer> CODE = new CompletableFuture<>();
  private static final CompletableFuture<Boolean> SIGNAL = new CompletableFuture<>();

  private Exit() {}

  /**
   * Completes on Ctrl-C or SIGTERM. From this call on, a signal gives the command time to finish in
   * order, and the process then ends with the command's own code.
   */
  static CompletableFuture<Boolean> signal() {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  SIGNAL.complete(true);
                  CODE.completeOnTimeout(Main.BROKEN, GRACE.toSeconds(), TimeUnit.SECONDS);
                  Runtime.getRuntime().halt(CODE.join());
                }));
    return SIGNAL;
  }

  static void now(int code) {
    CODE.complete(code);
    System.exit(code);
  }

  /**
   * A broker that cannot write its log ends the process. This makes it say so, with Weir's code.
   */
  static void onBrokerFailure() {
    brokerExits(
        () -> {
          Main.TERMINAL.line("weir: the embedded broker cannot write its data; is the disk full?");
          Runtime.getRuntime().halt(Main.BROKEN);
        });
  }

  /** The broker's files are about to be deleted under it, and what it makes of that is moot. */
  static void ignoreBroker() {
    Logs.mute();
    brokerExits(() -> LockSupport.parkNanos(GRACE.toNanos()));
  }

  private static void brokerExits(Runnable action) {
    org.apache.kafka.common.utils.internals.Exit.setExitProcedure((code, message) -> action.run());
    org.apache.kafka.common.utils.internals.Exit.setHaltProcedure((code, message) -> action.run());
  }
}
