package dev.weir.page.browser;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.weir.event.Json;
import dev.weir.page.browser.LivePage.Snapshot;
import dev.weir.page.browser.Readiness.Observed;
import dev.weir.page.browser.Readiness.Wait;
import dev.weir.page.browser.traffic.Relevance;
import dev.weir.recipe.extract.AnswerSoFar;
import dev.weir.recipe.extract.Extractor;
import dev.weir.recipe.select.CssSelector;
import dev.weir.recipe.select.Selection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes a virtual list through from its top, a screen at a time, while {@code lists.js} copies its
 * items. The page's DOM then reads as if they were all there. For the tab's thread alone.
 */
record ListGathering(LivePage page, Readiness readiness) {
  /** The rows of a {@code table} are values, which do not say where they stood. */
  private static final Selection ROWS =
      new Selection(null, CssSelector.compile("tr", ""), null, null, null, null);

  /**
   * Gives the answer with all items, or null if some were missed.
   *
   * @param isBounded the list goes on, and is wanted only as far as it has loaded
   */
  @Nullable AnswerSoFar run(boolean isBounded) {
    for (String outcome = "wait"; !outcome.equals("end"); ) {
      // Waiting for the page to settle takes ten times as long as a step does.
      Snapshot snapshot = outcome.equals("moved") ? page.look() : null;
      boolean mustWait =
          snapshot == null
              || page.traffic.log.open(Relevance.AWAITED).findAny().isPresent()
              || page.answerSoFar(snapshot).placeholder() != null;
      outcome =
          step(snapshot == null || mustWait ? settled().snapshot() : snapshot, mustWait, isBounded);
    }
    boolean isWhole = true;
    for (DomCopy.Part part : page.copy().parts) {
      isWhole &= BooleanNode.TRUE.equals(page.use(part, "endGathering", Json.array()));
    }
    return isWhole ? settled().value() : null;
  }

  private Observed<AnswerSoFar> settled() {
    return readiness.await(
        page::answerSoFar,
        answer -> answer.hasList() && answer.placeholder() == null ? Wait.BRIEF : Wait.OPTIONAL);
  }

  private String step(Snapshot snapshot, boolean isSettled, boolean isBounded) {
    Extractor extractor = page.visit.extractor();
    List<Integer> items = extractor.locateItems(snapshot.page(), snapshot.dom());
    items = items.isEmpty() ? extractor.locate(ROWS, snapshot.page(), snapshot.dom()) : items;
    DomCopy copy = page.copy();
    Set<String> outcomes = new HashSet<>();
    for (DomCopy.Part part : copy.parts) {
      List<Integer> own = copy.within(part, items);
      if (!own.isEmpty() || items.isEmpty()) {
        JsonNode outcome =
            page.use(part, "gather", Json.array().add(copy.own(own)).add(isSettled).add(isBounded));
        outcomes.add(outcome == null ? "end" : outcome.asText());
      }
    }
    return outcomes.contains("wait") ? "wait" : outcomes.contains("moved") ? "moved" : "end";
  }
}
