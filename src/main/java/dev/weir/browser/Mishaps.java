package dev.weir.browser;

import dev.weir.browser.Network.Ask;
import dev.weir.browser.Network.Purpose;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.url.Canonical;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Judges what has gone wrong on a page. Nearly every real page has a request that fails, so only
 * some failures show that its data is missing. For the tab's thread alone.
 */
final class Mishaps {
  private final Visit visit;

  /** The endpoints that have given data to a GET or a POST. */
  private final Set<String> sources = new HashSet<>();

  /** By method and URL. An entry goes when the page tries again and succeeds. */
  private final Map<String, Failed> failures = new LinkedHashMap<>();

  private String site;
  private @Nullable String note;

  /** With {@code grave}, the page cannot be whole. */
  private record Failed(Ask ask, RenderException cause, boolean grave) {
    String message() {
      return "the page asked for %s, but %s".formatted(shown(ask), cause.getMessage());
    }
  }

  Mishaps(Visit visit) {
    this.visit = visit;
    site = Canonical.domain(visit.url());
  }

  /** A request's URL without its parameters, which vary and may hold tokens. */
  static String endpoint(Ask ask) {
    return ask.url().withQuery(null).withoutFragment().shown();
  }

  static String shown(Ask ask) {
    return UserObject.shorten(endpoint(ask));
  }

  /**
   * Whether the page depends on it: a script or data of its own site, or more from a source of
   * data.
   */
  boolean matters(Ask ask) {
    return switch (ask.purpose()) {
      case PAGE -> true;
      case SCRIPT, DATA ->
          Canonical.domain(ask.url()).equals(site) || sources.contains(endpoint(ask));
      case FRAME, STYLE, EXTRA -> false;
    };
  }

  void ended(Ask ask, @Nullable RenderException failure) {
    String key =
        ask.request().method() + " " + ask.url() + " " + Objects.hashCode(ask.request().base64());
    if (ask.purpose() == Purpose.PAGE) {
      site = Canonical.domain(ask.url());
    } else if (failure == null) {
      failures.remove(key);
      if (ask.purpose() == Purpose.DATA && !ask.request().method().equals("OPTIONS")) {
        sources.add(endpoint(ask));
      }
    } else if (ask.purpose() == Purpose.SCRIPT
        || (ask.purpose() == Purpose.DATA && !isAbsence(failure))) {
      failures.put(key, new Failed(ask, failure, matters(ask) && !isUsualRefusal(ask, failure)));
    }
  }

  /** APIs say so of a search with no hits, and past the end of a list. */
  private static boolean isAbsence(RenderException failure) {
    return failure.status() == 404 || failure.status() == 410;
  }

  /** Such as the 401 with which a site tells its script that nobody is logged in. */
  private boolean isUsualRefusal(Ask ask, RenderException failure) {
    boolean denied = failure.status() == 401 || failure.status() == 403;
    return failure.reason() == Reason.HTTP_STATUS
        && failure.remedy() == RenderException.Remedy.NONE
        && !sources.contains(endpoint(ask))
        && !(denied && visit.loggedIn());
  }

  /** Keeps something that would explain an empty page. */
  void note(String what) {
    note = note == null ? what : note;
  }

  /** Throws if a request has failed that the page cannot be whole without. */
  void requireNoneGrave() {
    for (Failed failed : failures.values()) {
      if (failed.grave()) {
        throw asFailure(failed, "; if the data does not need it, name it in render.block");
      }
    }
  }

  /** Throws if anything has gone wrong that would explain why something is missing. */
  void requireNone(String missing, @Nullable String scriptError) {
    requireNoneGrave();
    for (Failed failed : failures.values()) {
      throw asFailure(failed, "; " + missing);
    }
    String cause =
        note != null
            ? note
            : scriptError != null ? "one of its scripts failed: " + scriptError : null;
    if (cause != null) {
      throw new RenderException(
          RenderException.Remedy.NONE, "the page may be broken, as " + cause + "; " + missing);
    }
  }

  /** A failure that may explain why a part of the answer is missing. */
  @Nullable String doubt() {
    return failures.values().stream().findFirst().map(Failed::message).orElse(null);
  }

  private static RenderException asFailure(Failed failed, String advice) {
    Reason reason = failed.cause().reason();
    return new RenderException(
        reason == Reason.CHALLENGE || reason == Reason.NOT_CACHED ? reason : Reason.RENDER_ERROR,
        0,
        failed.cause().remedy(),
        failed.message() + advice);
  }
}
