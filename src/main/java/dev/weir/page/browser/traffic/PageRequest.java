package dev.weir.page.browser.traffic;

import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.page.browser.devtools.Network.Ask;
import dev.weir.page.browser.devtools.Network.Purpose;
import dev.weir.page.browser.devtools.RenderException;
import dev.weir.url.Url;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One request of a rendered page, and what has become of it. Times are those of {@link
 * System#nanoTime}. For the tab's thread alone, apart from {@link #sentAt}.
 */
public final class PageRequest {
  /** Parts of a query string that only make a URL new: counters, callbacks and random numbers. */
  private static final Pattern NOISE =
      Pattern.compile("(?i)(?<=[?&])(_|attempt|callback|jsonp|retry|try)=[^&]*|\\b0\\.\\d{8,}");

  private static final Pattern TIME = Pattern.compile("(?<=[?&=])\\d{13}(?=&|$)");
  private static final long RECENT_MILLIS = 60_000;

  final Ask ask;

  /** The URL that the page asked for, before any redirect. */
  final Url asked;

  final boolean isInFrame;

  /** Equal for two requests that ask for the same, as a retry does. */
  final String identity;

  private final String endpoint;

  public final long begunAt = System.nanoTime();

  /** 0 while it waits for its turn. */
  public volatile long sentAt;

  /** 0 while it is open. */
  public long endedAt;

  /** It repeats earlier requests to no end, as a heartbeat does. */
  public boolean isPoll;

  /** The page has made the very same request before. */
  boolean isRepeat;

  /** An action had run before it, so it may be what the action was for. */
  public boolean followsAction;

  /** The page has since been replaced by another, or has itself dropped the request at once. */
  boolean isStale;

  /** Null while it is open, if it has succeeded, and once a retry has made up for it. */
  public @Nullable RenderException failure;

  /** The failure is an answer that the page cannot use, or one that Weir never asks for. */
  public boolean isUnusable;

  PageRequest(Ask ask, Url asked, boolean isInFrame) {
    this.ask = ask;
    endpoint = ask.url().endpoint();
    this.isInFrame = isInFrame;
    this.asked = asked.withoutFragment();
    String url = NOISE.matcher(ask.url().withoutFragment().shown()).replaceAll("");
    identity =
        ask.request().method()
            + " "
            + TIME.matcher(url).replaceAll(time -> isNow(time.group()) ? "" : "$0")
            + " "
            + Objects.hashCode(ask.request().base64());
  }

  private static boolean isNow(String millis) {
    return Math.abs(Long.parseLong(millis) - System.currentTimeMillis()) < RECENT_MILLIS;
  }

  public Purpose purpose() {
    return ask.purpose();
  }

  public String endpoint() {
    return endpoint;
  }

  /** For messages. The query string is left out, as it may hold a secret. */
  public String shown() {
    return UserObject.shorten(endpoint());
  }

  /** Whether its Accept header names this media type. */
  boolean accepts(String type) {
    return ask.request().headers().entrySet().stream()
        .anyMatch(
            header ->
                header.getKey().equalsIgnoreCase("Accept") && header.getValue().contains(type));
  }

  public boolean isOpen() {
    return endedAt == 0;
  }

  public boolean failedWith(int status, int other) {
    return failure != null && (failure.status() == status || failure.status() == other);
  }

  /** Whether its failure is a definite answer, such as a 403, and no outage. */
  public boolean wasRefused() {
    return failure != null
        && failure.remedy() == RenderException.Remedy.NONE
        && (isUnusable || failure.reason() == Reason.HTTP_STATUS);
  }

  /** Whether it has failed before it was sent, as a WebSocket does. Trying again cannot help. */
  public boolean failedUnsent() {
    return isUnusable && sentAt == 0;
  }

  /** A request that has failed already keeps its first cause. */
  void unusable(String cause) {
    if (failure == null) {
      failure = RenderException.permanent(cause);
      isUnusable = true;
    }
  }
}
