package dev.weir.page.browser;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.page.browser.LivePage.Snapshot;
import dev.weir.page.browser.Readiness.Observed;
import dev.weir.page.browser.Readiness.Wait;
import dev.weir.page.browser.devtools.RenderException;
import dev.weir.recipe.extract.AnswerSoFar;
import dev.weir.recipe.query.Action;
import dev.weir.recipe.select.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Does a page's actions as a user would, with the mouse and the keyboard. Weir's own selectors find
 * each target in the copy of the DOM, so none reaches the page. For the tab's thread alone.
 */
final class Actions {
  /** One click or scroll can be lost, as while a page is replacing its button. */
  private static final int FRUITLESS = 2;

  /** In place of a target: there is none, or the page is the site's refusal. */
  private static final int NOWHERE = -1;

  private static final int REFUSED = -2;

  /** The names of the optional actions that have found no target. */
  final List<String> skipped = new ArrayList<>();

  /** The first action that has used up its {@code repeat} while it still brought more. */
  @Nullable Action cutShort;

  private final LivePage page;
  private final Readiness readiness;
  private final CompletenessCheck check;

  /** The page has loaded, so that its buttons work. */
  private boolean loaded;

  private boolean hasGathered;

  /** How much a page holds. It counts its elements only while the query finds no list. */
  private record Progress(AnswerSoFar answerSoFar, int elements) {
    boolean passes(Progress before) {
      return !answerSoFar.equals(before.answerSoFar) || elements > before.elements;
    }
  }

  Actions(LivePage page, Readiness readiness, CompletenessCheck check) {
    this.check = check;
    this.page = page;
    this.readiness = readiness;
  }

  List<Integer> locate(Selection selector, Snapshot snapshot) {
    return page.visit.extractor().locate(selector, snapshot.page(), snapshot.dom());
  }

  /** Whether {@code blockedIf} matches, so that nothing is worth waiting for. */
  boolean isRefusal(Snapshot snapshot) {
    try {
      page.visit.extractor().checkRefusal(snapshot.page(), snapshot.dom());
      return false;
    } catch (Fault fault) {
      return fault.reason() == Reason.CHALLENGE;
    }
  }

  /** Returns the page if it has turned out to be the site's refusal, and else null. */
  @Nullable Snapshot perform(Action action) {
    if (hasGathered && action.kind() != Action.Kind.WAIT_FOR) {
      page.useEverywhere("forgetGathered"); // The action may change the list.
      hasGathered = false;
    }
    Observed<Integer> target = find(action, action.optional() ? Wait.OPTIONAL : Wait.NOTHING);
    if (target.value() == REFUSED) {
      return target.snapshot();
    } else if (target.value() == NOWHERE) {
      if (action.optional()) {
        skipped.add(action.name());
        return null;
      }
      String missing =
          action.name()
              + (locate(Objects.requireNonNull(action.target()), target.snapshot()).isEmpty()
                  ? " matched nothing"
                  : " matched only what is hidden or disabled");
      check.explain(missing, target.snapshot());
      throw RenderException.permanent(missing + "; if a page may lack it, add optional: true");
    }
    if (action.kind() != Action.Kind.WAIT_FOR) {
      page.traffic.log.acting();
      page.tab.confirms = true;
    }
    switch (action.kind()) {
      case CLICK, SCROLL -> repeat(action, target);
      case FILL -> fill(action, target);
      case PRESS -> press(action, target);
      case WAIT_FOR -> {}
    }
    return null;
  }

  /** Waits for an action's turn, and gives the place of its target. */
  private Observed<Integer> find(Action action, Wait missing) {
    Wait there = loaded ? Wait.BRIEF : Wait.WHOLE;
    Observed<Integer> seen =
        readiness.await(
            snapshot -> place(action, snapshot),
            place -> place >= 0 ? there : place == REFUSED ? Wait.PART : missing);
    loaded = true;
    return seen;
  }

  /** That of the first match that a user could act on. An action with no target is on the root. */
  private int place(Action action, Snapshot snapshot) {
    Selection target = action.target();
    List<Integer> places = target == null ? List.of(0) : locate(target, snapshot);
    if (places.isEmpty()) {
      return isRefusal(snapshot) ? REFUSED : NOWHERE;
    } else if (target == null || action.kind() == Action.Kind.WAIT_FOR) {
      return 0;
    }
    DomCopy copy = page.copy();
    for (DomCopy.Part part : copy.parts) {
      List<Integer> own = copy.within(part, places);
      JsonNode first =
          own.isEmpty() ? null : page.use(part, "usable", Json.array().add(copy.own(own)));
      if (first != null && first.asInt(NOWHERE) >= 0 && first.asInt() < own.size()) {
        return own.get(first.asInt());
      }
    }
    return NOWHERE;
  }

  /** Clicks or scrolls for as long as that adds something to the page. */
  private void repeat(Action action, Observed<Integer> first) {
    boolean scrolls = action.kind() == Action.Kind.SCROLL;
    if (!scrolls && action.repeat() == 0) {
      click(action, first);
      return;
    }
    Progress start = progress(first.snapshot());
    Observed<Integer> target = first;
    int fruitless = 0;
    boolean drops = false;
    for (int times = 1; target.value() >= 0; times++) {
      Progress before = progress(target.snapshot());
      page.traffic.log.acting();
      if (scrolls) {
        page.useEverywhere("scroll");
      } else {
        click(action, target);
      }
      Observed<Progress> after =
          readiness.await(this::progress, now -> now.passes(before) ? Wait.BRIEF : Wait.OPTIONAL);
      AnswerSoFar found = after.value().answerSoFar();
      drops |= found.lacksItemsOf(start.answerSoFar()) || found.lacksItemsOf(before.answerSoFar());
      if (drops && !scrolls) {
        throw dropsItems(action);
      }
      fruitless = after.value().passes(before) ? 0 : fruitless + 1;
      if (fruitless > 0 && after.snapshot().errors() > target.snapshot().errors()) {
        throw RenderException.temporary(
            action.name()
                + " added nothing, and "
                + CompletenessCheck.scriptError(after.snapshot()));
      } else if (fruitless == FRUITLESS || (fruitless > 0 && times == action.repeat())) {
        break;
      }
      int place = place(action, after.snapshot());
      target = place >= 0 ? new Observed<>(place, after.snapshot()) : find(action, Wait.PART);
      if (times == action.repeat()) {
        cutShort = cutShort == null && target.value() >= 0 ? action : cutShort;
        break;
      }
    }
    if (drops || (scrolls && isVirtual())) {
      AnswerSoFar all = new ListGathering(page, readiness).run(action.equals(cutShort));
      hasGathered = true;
      if (all == null || all.lacksItemsOf(start.answerSoFar())) {
        throw dropsItems(action);
      }
    }
  }

  /** A list that opens at its end, as a chat does, has dropped nothing on the way there. */
  private boolean isVirtual() {
    Snapshot now = page.look();
    return now != null && new ContentOutsideDom(page, now, page.answerSoFar(now)).hasVirtualList();
  }

  private static RenderException dropsItems(Action action) {
    return RenderException.permanent(
        action.name()
            + " makes the page drop the items that it showed before; select its data with response, or its pages with next");
  }

  /** Keys also move through forms and menus, so only a list that still grows is cut short. */
  private void press(Action action, Observed<Integer> first) {
    Snapshot before = first.snapshot();
    press(action.text());
    for (int times = 1; times < action.repeat(); times++) {
      before = find(action, Wait.BRIEF).snapshot();
      page.traffic.log.acting();
      press(action.text());
    }
    if (action.repeat() > 0 && cutShort == null) {
      int had = page.answerSoFar(before).size();
      Observed<AnswerSoFar> after =
          readiness.await(page::answerSoFar, now -> now.size() > had ? Wait.BRIEF : Wait.OPTIONAL);
      cutShort = after.value().hasList() && after.value().size() > had ? action : null;
    }
  }

  private Progress progress(Snapshot snapshot) {
    AnswerSoFar answerSoFar = page.answerSoFar(snapshot);
    return new Progress(answerSoFar, answerSoFar.hasList() ? 0 : snapshot.elements());
  }

  private void click(Action action, Observed<Integer> target) {
    JsonNode aim = onTarget(action, target, this::aim);
    if (aim != null && aim.isObject()) {
      ObjectNode mouse = (ObjectNode) aim;
      page.tab.tell("Input.dispatchMouseEvent", mouse.put("type", "mouseMoved"));
      mouse.put("button", "left").put("clickCount", 1);
      page.tab.tell("Input.dispatchMouseEvent", mouse.put("type", "mousePressed"));
      page.tab.call("Input.dispatchMouseEvent", mouse.put("type", "mouseReleased"));
    }
  }

  /** Where the element is in the window. One that the mouse cannot reach is clicked by a script. */
  private @Nullable JsonNode aim(DomCopy.Target element) {
    ArrayNode place = Json.array().add(element.place());
    JsonNode point = page.use(element.part(), "aim", place);
    for (DomCopy.Target frame = element.part().frame();
        frame != null && point != null && point.isObject();
        frame = frame.part().frame()) {
      point = page.use(frame.part(), "through", Json.array().add(frame.place()).add(point));
    }
    return point != null && point.isNull() ? page.use(element.part(), "click", place) : point;
  }

  private void fill(Action action, Observed<Integer> target) {
    String text = action.textWith(page.visit.link().keep());
    JsonNode outcome =
        onTarget(
            action,
            target,
            field -> page.use(field.part(), "fill", Json.array().add(field.place()).add(text)));
    if (outcome == null || outcome.asText().equals("done")) {
      return;
    } else if (!outcome.asText().equals("type")) {
      throw RenderException.permanent(
          action.name() + " matched an element that does not take this text");
    } else if (text.isEmpty()) {
      press("Delete");
    } else {
      // Many search boxes act only on a key's events.
      ObjectNode key = Json.object().put("key", "Unidentified");
      page.tab.call("Input.dispatchKeyEvent", key.put("type", "rawKeyDown"));
      page.tab.call("Input.insertText", Json.object().put("text", text));
      page.tab.call("Input.dispatchKeyEvent", key.put("type", "keyUp"));
    }
  }

  /** Uses a tool on the target, and finds that again if the page has just replaced it. */
  private @Nullable JsonNode onTarget(
      Action action, Observed<Integer> first, Function<DomCopy.Target, @Nullable JsonNode> tool) {
    for (Observed<Integer> target = first;
        target.value() >= 0;
        target = find(action, Wait.OPTIONAL)) {
      JsonNode outcome = tool.apply(page.copy().at(target.value()));
      if (outcome == null || !outcome.asText().equals("gone")) {
        return outcome;
      }
    }
    if (!action.optional()) {
      throw RenderException.temporary("the target of " + action.name() + " has gone from the page");
    }
    return null;
  }

  private void press(String name) {
    String text = name.equals("Enter") ? "\r" : name.equals("Space") ? " " : "";
    ObjectNode key =
        Json.object()
            .put("key", name.equals("Space") ? " " : name)
            .put("code", name)
            .put("windowsVirtualKeyCode", Objects.requireNonNull(Action.KEY_CODES.get(name)));
    page.tab.tell(
        "Input.dispatchKeyEvent",
        key.deepCopy().put("type", text.isEmpty() ? "rawKeyDown" : "keyDown").put("text", text));
    page.tab.call("Input.dispatchKeyEvent", key.put("type", "keyUp"));
  }
}
