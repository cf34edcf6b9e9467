package dev.weir.cli.process;

import dev.weir.output.terminal.Terminal;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** How the process ends, by itself or on a signal. */
public final class Exit {
  /** The exit codes for a mistake of the user's, and for a failure of Weir itself. */
  public static final int USAGE = 2;

  public static final int BROKEN = 3;

  /** As a shell reports a process that Ctrl-C has ended. */
  public static final int INTERRUPTED = 130;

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

  /** Says why and ends at once, as a crash would: for an embedded broker that has given up. */
  public static void halt(String cause) {
    try {
      Terminal.STDERR.line("weir: " + cause);
    } finally {
      Runtime.getRuntime().halt(BROKEN);
    }
  }
}
