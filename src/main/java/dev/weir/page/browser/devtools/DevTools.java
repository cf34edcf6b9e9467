package dev.weir.page.browser.devtools;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One running browser, and the DevTools protocol over its pipes: JSON messages that each end in a
 * NUL byte. Thread-safe.
 */
public final class DevTools {
  /** The event that a session gets in place of a message that is too long to keep. */
  static final String TOO_LONG = "Weir.tooLong";

  /** Chromium writes the session's id last. */
  private static final Pattern SESSION = Pattern.compile("\"sessionId\":\"(\\w+)\"}$");

  private static final int TAIL = 100;

  private final Process process;
  private final long longest;
  private final AtomicInteger ids = new AtomicInteger();
  private final Map<Integer, CompletableFuture<JsonNode>> calls = new ConcurrentHashMap<>();
  private final Map<String, Consumer<JsonNode>> sessions = new ConcurrentHashMap<>();
  private final CompletableFuture<String> startupError = new CompletableFuture<>();
  private volatile boolean ended;

  /** The browser has answered a command with an error. */
  public static final class CommandFailed extends RuntimeException {
    CommandFailed(String message) {
      super(message, null, false, false);
    }
  }

  /** Messages of more than {@code longest} bytes are dropped. */
  public DevTools(ProcessBuilder command, long longest) throws IOException {
    this.longest = longest;
    process = command.start();
    daemon("weir-browser", this::readMessages);
    daemon("weir-browser-log", this::readLog);
  }

  private static void daemon(String name, Runnable job) {
    Thread thread = new Thread(job, name);
    thread.setDaemon(true);
    thread.start();
  }

  /**
   * It blocks while the pipe is full. Cancel the result if it is no longer awaited.
   *
   * @param session null for the browser itself
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Removing an entry cannot fail.
  public CompletableFuture<JsonNode> send(
      @Nullable String session, String method, ObjectNode parameters) {
    int id = ids.incrementAndGet();
    ObjectNode message = Json.object().put("id", id).put("method", method);
    message.set("params", parameters);
    if (session != null) {
      message.put("sessionId", session);
    }
    CompletableFuture<JsonNode> reply = new CompletableFuture<>();
    calls.put(id, reply);
    reply.whenComplete((result, thrown) -> calls.remove(id));
    byte[] bytes = Json.bytes(message);
    try {
      OutputStream out = process.getOutputStream();
      synchronized (this) {
        out.write(bytes);
        out.write(0);
        out.flush();
      }
    } catch (IOException e) {
      kill();
    }
    if (ended) {
      reply.completeExceptionally(died());
    }
    return reply;
  }

  /** The listener runs on the thread that reads the pipe. */
  void listen(String session, Consumer<JsonNode> events) {
    sessions.put(session, events);
  }

  void forget(String session) {
    sessions.remove(session);
  }

  public boolean hasEnded() {
    return ended;
  }

  static RenderException died() {
    return new RenderException(
        RenderException.Remedy.NEW_BROWSER, "the browser ended while it showed the page");
  }

  /** The gravest line that the browser has logged. Call it once the browser has ended. */
  public String startupError() {
    return startupError.completeOnTimeout("", 2, TimeUnit.SECONDS).join();
  }

  /** Spares the shell around the browser, which deletes the profile. */
  public void kill() {
    ended = true;
    process
        .descendants()
        .filter(DevTools::isNoCleaner)
        .toList()
        .forEach(ProcessHandle::destroyForcibly);
    calls.values().forEach(call -> call.completeExceptionally(died()));
  }

  private static boolean isNoCleaner(ProcessHandle child) {
    return !child.info().command().orElse("").endsWith("/rm");
  }

  /** Kills the browser, and gives its shell a moment to clean up. */
  public void close() {
    kill();
    process.onExit().completeOnTimeout(process, 3, TimeUnit.SECONDS).join();
  }

  private void readMessages() {
    byte[] chunk = new byte[1 << 16];
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    boolean cut = false;
    try (InputStream in = process.getInputStream()) {
      for (int count; (count = in.read(chunk)) >= 0; ) {
        int start = 0;
        for (int i = 0; i < count; i++) {
          if (chunk[i] == 0) {
            message.write(chunk, start, i - start);
            deliver(message.toByteArray(), cut);
            message = new ByteArrayOutputStream();
            cut = false;
            start = i + 1;
          }
        }
        message.write(chunk, start, count - start);
        if (message.size() > (cut ? chunk.length : longest)) {
          byte[] end = tail(message.toByteArray());
          message = new ByteArrayOutputStream();
          message.writeBytes(end);
          cut = true;
        }
      }
    } catch (IOException e) {
      // The browser is gone, as at the end of the stream.
    } finally {
      kill();
    }
  }

  private static byte[] tail(byte[] bytes) {
    return Arrays.copyOfRange(bytes, Math.max(0, bytes.length - TAIL), bytes.length);
  }

  private void deliver(byte[] bytes, boolean cut) {
    JsonNode message = cut ? null : parse(bytes);
    if (message == null) {
      Matcher session = SESSION.matcher(new String(tail(bytes), UTF_8));
      if (session.find()) {
        tell(session.group(1), Json.object().put("method", TOO_LONG));
      }
    } else if (!message.has("id")) {
      // That a page has closed itself is told to the browser's own session.
      tell(
          (message.has("sessionId") ? message : message.path("params")).path("sessionId").asText(),
          message);
    } else {
      CompletableFuture<JsonNode> call = calls.get(message.get("id").asInt());
      if (call != null && message.has("error")) {
        call.completeExceptionally(
            new CommandFailed(message.get("error").path("message").asText()));
      } else if (call != null) {
        call.complete(message.path("result"));
      }
    }
  }

  /** Null for what a page has made unreadable, as by nesting it too deeply. */
  private static @Nullable JsonNode parse(byte[] bytes) {
    try {
      return Json.OWN.readTree(bytes);
    } catch (IOException e) {
      return null;
    }
  }

  private void tell(String session, JsonNode event) {
    Consumer<JsonNode> listener = sessions.get(session);
    if (listener != null) {
      listener.accept(event);
    }
  }

  /** Pages can write to this log, so only its start is kept, which tells why a start failed. */
  private void readLog() {
    try (InputStream log = process.getErrorStream()) {
      List<String> lines =
          new String(log.readNBytes(16_384), UTF_8)
              .lines()
              .filter(line -> !line.isBlank())
              .toList();
      startupError.complete(
          lines.stream()
              .filter(line -> line.contains("FATAL") || line.contains("sandbox"))
              .findFirst()
              .orElse(lines.isEmpty() ? "" : lines.get(0))
              .replaceFirst("^\\[[^]]*] ", ""));
      log.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      startupError.complete("");
    }
  }
}
