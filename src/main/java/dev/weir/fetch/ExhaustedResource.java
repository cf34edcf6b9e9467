package dev.weir.fetch;

import dev.weir.event.Flag;
import dev.weir.event.Reason;
import java.nio.file.FileSystemException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A resource that Weir's own machine has run out of, such as file handles. Java gives no error
 * numbers, so each is recognised by the system's error text, which the launcher keeps in English.
 */
public enum ExhaustedResource {
  SYSTEM_HANDLES(
      "too many open files in system",
      "this machine has no file handles left; raise fs.file-max, or stop other programs"),
  HANDLES(
      "too many open files",
      "Weir has reached its limit of open files; raise it with ulimit -n, or lower "
          + Flag.CONCURRENCY),
  PORTS(
      "cannot assign requested address|can't assign requested address|address not available"
          + "|address already in use|address in use",
      "this machine has no free port for a connection; lower "
          + Flag.CONCURRENCY
          + ", or widen"
          + " net.ipv4.ip_local_port_range"),
  BUFFERS(
      "no buffer space available|cannot allocate memory",
      "this machine has no memory left for sockets; lower "
          + Flag.CONCURRENCY
          + ", or give it more memory");

  private final String symptom;
  private final String message;

  ExhaustedResource(String symptom, String message) {
    this.symptom = "(?is).*(" + symptom + ").*";
    this.message = message;
  }

  /**
   * The shortage behind an error, if there is one. Pass only errors of this machine's own calls: a
   * server's words, as in a proxy's refusal, could imitate one.
   */
  public static @Nullable ExhaustedResource of(Throwable error) {
    Throwable cause = error;
    for (int depth = 0; cause != null && depth < 20; depth++, cause = cause.getCause()) {
      // The reason leaves out the file's name, which could hold any words.
      String words =
          cause instanceof FileSystemException file ? file.getReason() : cause.getMessage();
      // An unchecked exception may quote the input that it was thrown for.
      if (!(cause instanceof RuntimeException)) {
        for (ExhaustedResource shortage : values()) {
          if (Objects.requireNonNullElse(words, "").matches(shortage.symptom)) {
            return shortage;
          }
        }
      }
    }
    return null;
  }

  /** The cause and the remedy, for the user. */
  public String message() {
    return message;
  }

  public FetchFailure failure() {
    return FetchFailures.local(Reason.CONNECT, message);
  }
}
