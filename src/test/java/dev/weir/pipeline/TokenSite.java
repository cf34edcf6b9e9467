package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.event.Json;
import dev.weir.fetch.RawServer;
import java.io.IOException;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** An API that gives a token for a password at {@code /session}, and wants it everywhere else. */
final class TokenSite implements RawServer.Handler {
  static final String PASSWORD = "s3cret \"{x}\" pass";
  private static final String JSON = "Content-Type: application/json";

  final AtomicInteger tries = new AtomicInteger();
  final Set<String> tokens = ConcurrentHashMap.newKeySet();

  /** All tokens are forgotten after each so many answers. */
  volatile int answersPerToken = Integer.MAX_VALUE;

  /** If set, a token is a JWT that holds for so many seconds, and a stranger gets an empty 200. */
  volatile int seconds;

  private final Map<String, Instant> ends = new ConcurrentHashMap<>();
  private final AtomicInteger answers = new AtomicInteger();

  boolean hasValidToken() {
    return ends.values().stream().anyMatch(Instant.now()::isBefore);
  }

  @Override
  public void handle(RawServer.Peer peer) throws IOException {
    String path = peer.request().target();
    String token =
        Objects.toString(peer.request().header("Authorization"), "").replace("Bearer ", "");
    if (path.equals("/session")) {
      logIn(peer);
    } else if (!tokens.contains(token)
        || path.startsWith("/forbidden")
        || !Instant.now().isBefore(ends.get(token))) {
      peer.respond(seconds == 0 ? 401 : 200, "[]", JSON);
    } else {
      if (answers.incrementAndGet() % answersPerToken == 0) {
        tokens.clear();
      }
      peer.respond(200, "[\"" + path + "\"]", JSON);
    }
  }

  private void logIn(RawServer.Peer peer) throws IOException {
    int number = tries.incrementAndGet();
    if (!Json.read(peer.request().body()).path("password").asText().equals(PASSWORD)) {
      peer.respond(401, "{}", JSON);
      return;
    }
    long now = Instant.now().getEpochSecond();
    String claims =
        Base64.getUrlEncoder()
            .withoutPadding()
            .encodeToString(
                "{\"iat\":%d,\"exp\":%d}".formatted(now, now + seconds).getBytes(UTF_8));
    String token =
        (seconds == 0 ? "" : "eyJhbGciOiJIUzI1NiJ9." + claims + ".") + "member-token-" + number;
    ends.put(token, seconds == 0 ? Instant.MAX : Instant.ofEpochSecond(now + seconds));
    tokens.add(token);
    peer.respond(200, "{\"token\":\"" + token + "\"}", JSON);
  }

  static void assertNothingSecretLeft(Scraper weir) {
    weir.assertNoRecordHolds("s3cret", "member-token");
  }
}
