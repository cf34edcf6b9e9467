package dev.weir.page.browser;

import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.page.browser.LivePage.Snapshot;
import dev.weir.page.browser.devtools.RenderException;
import dev.weir.page.browser.traffic.PageRequest;
import dev.weir.page.browser.traffic.Relevance;
import dev.weir.page.browser.traffic.RequestLog;
import dev.weir.recipe.extract.AnswerSoFar;
import dev.weir.recipe.query.Action;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a page that is ready may still lack data. The answer is no clean success while a
 * request that could change it is open or has failed. If the answer looks complete, only requests
 * of high {@link Relevance} count; if it has empty fields, less relevant ones do too. For the tab's
 * thread alone.
 */
final class CompletenessCheck {
  static final String MATCHED_NOTHING =
      "the query matched nothing. If that may be right, give a render.waitFor that such a page has too";

  static final String BLOCK = "if the data does not need it, name it in render.block";
  private static final String WAIT_FOR =
      "if the data is whole, say how to tell with render.waitFor";

  private final LivePage page;
  private final RequestLog log;

  /** The user has said how to tell a whole page. */
  private final boolean vouched;

  /** Why a page may not be whole, and what the user can do about it. */
  private record Doubt(RenderException cause, String advice) {
    Doubt(String cause, String advice) {
      this(RenderException.permanent(cause), advice);
    }

    RenderException asFailure(String ending) {
      Reason reason = cause.reason();
      return new RenderException(
          reason == Reason.CHALLENGE || reason == Reason.NOT_CACHED ? reason : Reason.RENDER_ERROR,
          0,
          cause.remedy(),
          cause.getMessage() + "; " + ending);
    }
  }

  CompletenessCheck(LivePage page) {
    this.page = page;
    log = page.traffic.log;
    vouched = page.visit.render().waitFor() != null;
  }

  /**
   * Why the answer may be incomplete; null if it is a clean success. It may scroll the page.
   *
   * @param cutOff the page had not settled when its time was over
   * @param cutShort an action that has used up its {@code repeat} with more to come
   * @throws RenderException if the page's own site has failed it, or if there is a doubt and no
   *     answer
   */
  @Nullable String doubt(
      Snapshot snapshot, AnswerSoFar answer, boolean cutOff, @Nullable Action cutShort) {
    requireNoOutage();
    Predicate<PageRequest> counts =
        request -> couldChange(answer, log.dependencies.of(request), request.begunAt);
    // Data that a script has choked on is no sign that the page has its content.
    long since = snapshot.failedOnData() ? System.nanoTime() : page.openedAt;
    Optional<Doubt> doubt =
        hindrance(snapshot)
            // With waitFor, a page may take a refusal for an answer, as a search with no hits does.
            .or(() -> failed(each -> !(vouched && each.wasRefused()) && counts.test(each)))
            .or(() -> open(counts))
            .or(
                () ->
                    couldChange(answer, Relevance.UNKNOWN, since)
                        ? symptom(snapshot)
                        : Optional.empty())
            .or(() -> stillLoading(snapshot, answer, cutOff))
            .or(() -> Optional.ofNullable(cutShort).map(CompletenessCheck::repeatUsedUp))
            .or(() -> outOfSight(snapshot, answer));
    if (doubt.isPresent() && answer.extent() == AnswerSoFar.Extent.NONE && !vouched) {
      String advice = doubt.get().advice();
      throw doubt
          .get()
          .asFailure(advice.equals(BLOCK) || advice.equals(WAIT_FOR) ? MATCHED_NOTHING : advice);
    }
    return doubt.map(found -> found.cause().getMessage() + "; " + found.advice()).orElse(null);
  }

  /** Throws if anything has gone wrong that would explain why this is missing. */
  void explain(String missing, Snapshot snapshot) {
    requireNoOutage();
    Optional<Doubt> cause =
        failed(each -> true).or(() -> hindrance(snapshot)).or(() -> symptom(snapshot));
    if (cause.isPresent()) {
      throw cause.get().asFailure(missing);
    }
  }

  /**
   * Throws if the page's own site has failed to give what the page waited for, so that the page is
   * tried again. A refusal is that only in the midst of loading: after an action, or after data.
   */
  void requireNoOutage() {
    for (PageRequest request : log.failed(Relevance.AWAITED).toList()) {
      boolean inTheMidst =
          (request.followsAction || log.dependencies.continuesData(request))
              && !request.isUnusable
              && !request.failedWith(404, 410);
      if (log.dependencies.isOwn(request) && (!request.wasRefused() || inTheMidst)) {
        throw failure(request).asFailure(BLOCK);
      }
    }
  }

  /** A value that says "Loading", unless the page's data says so too. */
  @Nullable String placeholder(AnswerSoFar answer) {
    String text = answer.placeholder();
    return text == null || log.dataHolds(text) ? null : text;
  }

  /** Whether something of this relevance, which began at this time, could change the answer. */
  private boolean couldChange(AnswerSoFar answer, Relevance relevance, long begunAt) {
    return switch (relevance) {
      case AWAITED -> true;
      case UNKNOWN ->
          !vouched && (answer.hasGap() || !(log.hasDataSince(begunAt) || showsData(answer)));
      case SLIGHT -> !vouched && answer.hasGap();
      case NONE -> false;
    };
  }

  /** Whether the answer is a list, or has a text that stands in the page's data. */
  boolean showsData(AnswerSoFar answer) {
    return answer.hasVariedList() || answer.texts().limit(20).anyMatch(log::dataHolds);
  }

  private Optional<Doubt> failed(Predicate<PageRequest> counts) {
    return log.failed(Relevance.SLIGHT)
        .filter(counts)
        .max(Comparator.comparing(log.dependencies::of))
        .map(CompletenessCheck::failure);
  }

  private static Doubt failure(PageRequest request) {
    RenderException cause = Objects.requireNonNull(request.failure);
    String message = "the page asked for %s, but %s".formatted(request.shown(), cause.getMessage());
    return new Doubt(
        new RenderException(cause.reason(), 0, cause.remedy(), message),
        request.wasRefused() ? WAIT_FOR : BLOCK);
  }

  private Optional<Doubt> open(Predicate<PageRequest> counts) {
    return log.open(Relevance.SLIGHT)
        .filter(request -> !request.isPoll && counts.test(request))
        .max(Comparator.comparing(log.dependencies::of))
        .map(request -> unfinished("was still waiting for " + request.shown(), BLOCK));
  }

  private static Doubt unfinished(String state, String advice) {
    return new Doubt(RenderException.temporary("the page " + state), advice);
  }

  /** What has kept an action from having its effect. */
  private Optional<Doubt> hindrance(Snapshot snapshot) {
    if (log.hasActed() && snapshot.invalidField() != null) {
      return Optional.of(
          new Doubt(
              "the browser would not send a form, because its field '%s' is not valid"
                  .formatted(snapshot.invalidField()),
              "fill it in first"));
    }
    return page.traffic.openedWindow
        ? Optional.of(new Doubt("the page tried to open another window", "load its URL instead"))
        : Optional.empty();
  }

  /** What healthy pages have too, and so counts only beside a doubtful answer. */
  private Optional<Doubt> symptom(Snapshot snapshot) {
    if (snapshot.error() != null) {
      return Optional.of(new Doubt(scriptError(snapshot), WAIT_FOR));
    }
    return Optional.ofNullable(log.answeredWithPage())
        .map(
            request ->
                new Doubt(
                    "the page asked for %s, and got an HTML page".formatted(request.shown()),
                    WAIT_FOR));
  }

  private Optional<Doubt> stillLoading(Snapshot snapshot, AnswerSoFar answer, boolean cutOff) {
    String text = vouched ? null : placeholder(answer);
    boolean isStatic =
        snapshot.nextWork().toDays() > 0
            && log.all().noneMatch(each -> log.has(each, Relevance.SLIGHT));
    if (text != null && !isStatic) {
      return Optional.of(unfinished("still showed '" + UserObject.shorten(text) + "'", WAIT_FOR));
    }
    return log.all()
        .filter(request -> cutOff && log.has(request, Relevance.AWAITED))
        .reduce((earlier, later) -> later)
        .map(
            request ->
                unfinished("was still making requests, such as for " + request.shown(), BLOCK));
  }

  private static Doubt repeatUsedUp(Action action) {
    return new Doubt(
        "%s has reached its repeat of %d while it still brought more"
            .formatted(action.name(), action.repeat()),
        "raise repeat");
  }

  private Optional<Doubt> outOfSight(Snapshot snapshot, AnswerSoFar answer) {
    ContentOutsideDom outside = new ContentOutsideDom(page, snapshot, answer);
    String frame = outside.frameWithValues();
    if (frame != null) {
      return Optional.of(
          new Doubt("what the query lacks is in a frame, " + frame, "add render: {frames: true}"));
    }
    boolean isTall = outside.hasVirtualList();
    if (outside.hasVirtualColumns()) {
      return Optional.of(
          new Doubt(
              "the list holds only the columns that are in view, and scroll does not go sideways",
              "select its data with response"));
    }
    return isTall
        ? Optional.of(
            new Doubt(
                "the list holds only the items that are in view",
                "add the action scroll: end to gather them all"))
        : Optional.empty();
  }

  static String scriptError(Snapshot snapshot) {
    return "a script of the page failed with '" + snapshot.error() + "'";
  }
}
