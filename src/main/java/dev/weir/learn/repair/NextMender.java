package dev.weir.learn.repair;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.event.Json;
import dev.weir.learn.field.Shown;
import dev.weir.learn.field.Verdict;
import dev.weir.learn.history.History;
import dev.weir.learn.history.Queries;
import dev.weir.learn.history.Reading;
import dev.weir.learn.likeness.OldValue;
import dev.weir.learn.next.NextLink;
import dev.weir.learn.page.Sample;
import dev.weir.learn.page.Scope;
import dev.weir.learn.selector.Literals;
import dev.weir.recipe.select.RelLinks;
import dev.weir.recipe.value.MatchText;
import dev.weir.url.Url;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Mends the query under {@code next}. */
final class NextMender {
  private static final List<String> LIMITS = List.of("only", "except", "depth");

  private final RecipePlace at;
  private final JsonNode next;
  private final History history;
  private final Sample page;
  private final @Nullable Sample copy;

  private NextMender(RecipePlace at, JsonNode next, History history) {
    this.at = at;
    this.next = next;
    this.history = history;
    page = history.rows().get(0).now().page();
    copy = history.copy();
  }

  static Outcome mend(RecipePlace at, JsonNode next, History history) {
    return next.has("param") && Queries.selector(next).isEmpty()
        ? new Outcome(next, List.of())
        : new NextMender(at, next, history).mend();
  }

  private Outcome mend() {
    Reading before = copy == null ? Reading.NOTHING : read(copy, next);
    Reading now = read(page, next);
    ObjectNode found = now.isFilled() && !isOutdone(before, now) ? null : search(before);
    // A last page has no link to give, so neither it nor its copy shows that the query is broken.
    if (found != null && (copy == null || before.isFilled() || NextLink.find(copy) == null)) {
      Verdict verdict = verdict(Verdict.Kind.MENDED, found, before, read(page, found));
      return next.isArray()
          ? new Outcome(next, List.of())
              .with(JsonPointer.compile("/0"), Outcome.of(at.choice(0), next.get(0), verdict))
          : Outcome.of(at, next, verdict);
    }
    Verdict.Kind kind =
        now.isFilled()
            ? Verdict.Kind.WORKS
            : before.isFilled() ? Verdict.Kind.BROKEN : Verdict.Kind.UNCHECKED;
    return Outcome.of(
        at,
        next,
        verdict(kind, Json.object(), before, now)
            .because("the page shows no link to a next one; it may be the last"));
  }

  /** Whether the query used to give the Next link, and now gives some other link of the pager. */
  private boolean isOutdone(Reading before, Reading now) {
    ObjectNode then = copy == null || !isOneLink() ? null : NextLink.find(copy);
    ObjectNode link = then == null ? null : NextLink.find(page);
    return copy != null
        && then != null
        && link != null
        && !link.has("param")
        && !before.text().equals(now.text())
        && read(copy, then).value().equals(before.value())
        && !read(page, link).value().equals(now.value());
  }

  private boolean isOneLink() {
    return Json.oneOrMany(next).stream()
        .noneMatch(choice -> Queries.isList(choice) || choice.has("param") || choice.has("submit"));
  }

  private @Nullable ObjectNode search(Reading before) {
    JsonNode old = Json.oneOrMany(next).get(0);
    ObjectNode like = before.isFilled() && !old.has("rel") ? likeBefore(old) : null;
    if (like != null && !isOneLink()) {
      return like;
    }
    ObjectNode link = NextLink.find(page);
    if (link != null) {
      return Queries.keys(link).setAll(Queries.keys(old).retain(LIMITS));
    }
    // "Previous" looks just like "Next", so only the very same address will do.
    return like != null
            && new OldValue(before.text(), page.locales()).compare(read(page, like).text()).isSame()
        ? like
        : null;
  }

  /** Mends it as a field: for a cursor, a button, or all the links of a crawl. */
  private @Nullable ObjectNode likeBefore(JsonNode old) {
    ObjectNode field = old.has("submit") ? Queries.selector(old).put("submit", true) : asField(old);
    if (Queries.isList(old)) {
      field.put("all", true);
    }
    Outcome outcome = Mender.mend(at, field, history);
    return outcome.has(Verdict.Kind.MENDED)
        ? Queries.withSelector(old, Queries.selector(outcome.query()))
        : null;
  }

  private static ObjectNode asField(JsonNode choice) {
    return choice.has("param") ? Queries.value(choice) : Queries.value(choice).put("as", "link");
  }

  /** The link, the cursor or the button that a query under {@code next} finds on a page. */
  static Reading read(Sample page, JsonNode next) {
    return Json.oneOrMany(next).stream()
        .map(choice -> readChoice(page, choice))
        .filter(Reading::isFilled)
        .findFirst()
        .orElse(Reading.NOTHING);
  }

  private static Reading readChoice(Sample page, JsonNode choice) {
    Scope whole = page.whole();
    if (choice.has("rel")) {
      String rel = choice.get("rel").asText();
      List<Url> inHeader = RelLinks.inHeader(page.page(), rel);
      return inHeader.isEmpty()
          ? Reading.of(
              whole,
              Json.object().put("css", "[href][rel~=" + Literals.css(rel) + "]").put("as", "link"))
          : Reading.of(inHeader.get(0).shown());
    } else if (Queries.selector(choice).isEmpty()) {
      return Reading.NOTHING;
    } else if (choice.has("submit")) {
      Match form = Reading.first(whole, Queries.selector(choice));
      return form == null ? Reading.NOTHING : Reading.of(MatchText.markup(form));
    }
    return Reading.of(whole, asField(choice));
  }

  private Verdict verdict(Verdict.Kind kind, ObjectNode query, Reading before, Reading now) {
    String then = copy == null ? "links that results do not record" : Shown.all(List.of(before));
    return new Verdict(kind, query, then, Shown.all(List.of(now)), null, "");
  }
}
