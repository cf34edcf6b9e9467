package dev.weir.browser;

import dev.weir.browser.LivePage.Snapshot;
import dev.weir.browser.Network.Ask;
import dev.weir.browser.Network.Purpose;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.extract.Glance;
import dev.weir.url.Canonical;
import dev.weir.url.Url;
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
  /** An action has run. What the page asks for from then on may be what the action is for. */
  boolean acted;

  private final Visit visit;

  /** The endpoints that have given data. */
  private final Set<String> sources = new HashSet<>();

  /** By request. An entry goes when the page tries again and succeeds. */
  private final Map<String, Failed> failures = new LinkedHashMap<>();

  private String site;
  private boolean openedWindow;

  /** What a failure says of its page. */
  private enum Weight {
    /** It may explain why something is missing. */
    SLIGHT,
    /** What the query has found may be a placeholder. */
    SUSPECT,
    /** The page cannot be whole. */
    GRAVE
  }

  private record Failed(Url url, RenderException cause, Weight weight) {
    String message() {
      return "the page asked for %s, but %s".formatted(shown(url), cause.getMessage());
    }
  }

  Mishaps(Visit visit) {
    this.visit = visit;
    site = Canonical.domain(visit.url());
  }

  static String shown(Url url) {
    return UserObject.shorten(url.endpoint());
  }

  /**
   * Whether the page depends on it: a script or data of its own site, or more from a source of
   * data.
   */
  boolean matters(Ask ask) {
    return switch (ask.purpose()) {
      case PAGE -> true;
      case SCRIPT, DATA ->
          Canonical.domain(ask.url()).equals(site) || sources.contains(ask.url().endpoint());
      case FRAME, STYLE, EXTRA -> false;
    };
  }

  void ended(Ask ask, @Nullable RenderException failure) {
    String key =
        ask.request().method() + " " + ask.url() + " " + Objects.hashCode(ask.request().base64());
    if (failure == null) {
      failures.remove(key);
      failures.remove(ask.url().endpoint());
      if (ask.purpose() == Purpose.DATA && !ask.request().method().equals("OPTIONS")) {
        sources.add(ask.url().endpoint());
      }
    } else if (ask.purpose() == Purpose.SCRIPT
        || (ask.purpose() == Purpose.DATA && !isAbsence(failure))) {
      boolean lapsed = visit.loggedIn() && (failure.status() == 401 || failure.status() == 403);
      // The next attempt finds out whether the session has ended, and logs in again.
      RenderException cause =
          lapsed
              ? new RenderException(RenderException.Remedy.RETRY, failure.getMessage())
              : failure;
      failures.put(key, new Failed(ask.url(), cause, weigh(ask, cause)));
    }
  }

  /** APIs say so of a search with no hits, and past the end of a list. */
  private static boolean isAbsence(RenderException failure) {
    return failure.status() == 404 || failure.status() == 410;
  }

  private Weight weigh(Ask ask, RenderException failure) {
    boolean refused =
        failure.reason() == Reason.HTTP_STATUS && failure.remedy() == RenderException.Remedy.NONE;
    if (!matters(ask)) {
      return Weight.SLIGHT;
    } else if (!refused || acted || sources.contains(ask.url().endpoint())) {
      return Weight.GRAVE;
    }
    // With a 401, many sites only tell their script that nobody is logged in.
    return failure.status() == 401 ? Weight.SLIGHT : Weight.SUSPECT;
  }

  /** The page has stopped waiting for an answer. A later one from that endpoint makes up for it. */
  void abandoned(Ask ask) {
    if (matters(ask) && ask.purpose() != Purpose.PAGE) {
      RenderException cause =
          new RenderException(RenderException.Remedy.RETRY, "gave up waiting for the answer");
      failures.put(ask.url().endpoint(), new Failed(ask.url(), cause, Weight.GRAVE));
    }
  }

  /** Another document takes the page's place. It may be the error page for what has failed. */
  void replacedBy(Url document) {
    site = Canonical.domain(document);
    failures.replaceAll((key, failed) -> new Failed(failed.url(), failed.cause(), Weight.SLIGHT));
  }

  /** The page could not use a URL, for a cause within the browser. */
  void unusable(Url url, String cause) {
    if (!visit.render().blocks(url) && failures.size() < 1000) {
      sources.remove(url.endpoint());
      failures.putIfAbsent(
          url.endpoint(),
          new Failed(url, new RenderException(RenderException.Remedy.NONE, cause), Weight.SLIGHT));
    }
  }

  void windowOpened() {
    openedWindow |= acted;
  }

  /** Throws if a request has failed that the page cannot be whole without. */
  void requireNoneGrave() {
    Failed grave = first(Weight.GRAVE);
    if (grave != null) {
      throw asFailure(grave, "if the data does not need it, name it in render.block");
    }
  }

  /** Throws if anything has gone wrong that would explain why something is missing. */
  void requireNone(String missing, Snapshot page) {
    requireNoneGrave();
    Failed failed = first(Weight.SLIGHT);
    String cause =
        Objects.requireNonNullElse(hindrance(page), page.error() == null ? "" : scriptError(page));
    if (failed != null) {
      throw asFailure(failed, missing);
    } else if (!cause.isEmpty()) {
      throw new RenderException(RenderException.Remedy.NONE, cause + "; " + missing);
    }
  }

  /** What has kept an action from having its effect, if anything has. */
  @Nullable String hindrance(Snapshot page) {
    if (acted && page.invalidField() != null) {
      return "the browser would not send a form, because its field '"
          + page.invalidField()
          + "' is not valid";
    }
    return openedWindow ? "the page tried to open another window" : null;
  }

  /** Why an answer that is there, wholly or in part, may still not be the page's data. */
  @Nullable String doubt(Glance answer, Snapshot page) {
    // One value for each part, on a page that has got no data, is what a placeholder gives.
    boolean thin = answer.extent() != Glance.Extent.ALL || (sources.isEmpty() && !answer.hasList());
    Failed failed = first(thin ? Weight.SLIGHT : Weight.SUSPECT);
    return failed != null
        ? failed.message()
        : thin && page.error() != null ? scriptError(page) : null;
  }

  static String scriptError(Snapshot page) {
    return "a script of the page failed with '" + page.error() + "'";
  }

  private @Nullable Failed first(Weight least) {
    return failures.values().stream()
        .filter(failed -> failed.weight().compareTo(least) >= 0)
        .findFirst()
        .orElse(null);
  }

  private static RenderException asFailure(Failed failed, String advice) {
    Reason reason = failed.cause().reason();
    return new RenderException(
        reason == Reason.CHALLENGE || reason == Reason.NOT_CACHED ? reason : Reason.RENDER_ERROR,
        0,
        failed.cause().remedy(),
        failed.message() + "; " + advice);
  }
}
