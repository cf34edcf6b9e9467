package dev.weir.cli.process;

import dev.weir.output.terminal.Terminal;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** How the process ends, by itself or on a signal. */
public final class Exit {
  /** The exit codes for a mistake of the user's, and for a failure of Weir itself. */
  public static final int USAGE = 2;

  public static final int BROKEN = 3;

  private static final Duration GRACE = Duration.ofSeconds(25);
  private static final CompletableFuture<Boolean> SIGNAL = new CompletableFuture<>();

  private Exit() {}

  /**
   * Completes on Ctrl-C or SIGTERM. From this call on, a signal gives the command time to finish in
   * order, and the process then ends with the command's own code.
   */
  public static CompletableFuture<Boolean> signal() {
    // A shutdown hook could set the exit code only by halting, which skips the deletion of the
    // libraries' temporary files. The compiler warns of sun.misc, hence the reflection.
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      Object stop =
          Proxy.newProxyInstance(
              Exit.class.getClassLoader(),
              new Class<?>[] {handler},
              (self, method, arguments) -> {
                SIGNAL.complete(true);
                Thread.sleep(GRACE.toMillis());
                Runtime.getRuntime().halt(BROKEN);
                return null;
              });
      for (String name : List.of("INT", "TERM", "HUP")) {
        Object which = signal.getConstructor(String.class).newInstance(name);
        signal.getMethod("handle", signal, handler).invoke(null, which, stop);
      }
    } catch (ReflectiveOperationException e) {
      // As under -Xrs. A signal then ends the process at once, which loses nothing.
      Logs.fault(e);
    }
    return SIGNAL;
  }

  public static void now(int code) {
    System.exit(code);
  }

  /** When the broker halts the process, as on a full disk, says why and uses Weir's exit code. */
  public static void onBrokerFailure(Path folder) {
    BrokerFailure failure = BrokerFailure.watch();
    brokerExits(
        () -> {
          try {
            Terminal.STDERR.line("weir: " + failure.message(folder));
          } finally {
            Runtime.getRuntime().halt(BROKEN);
          }
        });
  }

  /** Keeps the broker from halting the process, once nothing depends on it any more. */
  public static void ignoreBroker() {
    brokerExits(() -> LockSupport.parkNanos(GRACE.toNanos()));
  }

  private static void brokerExits(Runnable action) {
    org.apache.kafka.common.utils.internals.Exit.setExitProcedure((code, message) -> action.run());
    org.apache.kafka.common.utils.internals.Exit.setHaltProcedure((code, message) -> action.run());
  }
}
