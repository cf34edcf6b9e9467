package dev.weir.recipe.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.document.HtmlReader;
import dev.weir.document.Match;
import dev.weir.document.Matches;
import dev.weir.document.PageBody;
import dev.weir.document.partial.Projection.Share;
import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.limit.HeapShare;
import dev.weir.recipe.query.QueryCompiler.Level;
import dev.weir.recipe.query.QueryCompiler.Location;
import dev.weir.recipe.query.QueryCompiler.Role;
import dev.weir.recipe.select.CssSelector;
import dev.weir.recipe.select.Finder;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Page;
import dev.weir.url.Url;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A key or a finder gets a parser's shortcuts only by declaring what it reads. */
class ParsePlanTest {
  /** Says nothing of what it reads. */
  private static final class Silent extends Finder {
    Silent() {
      super("silent", Input.HEADERS);
    }

    @Override
    public Matches find(Match from, PageContext context) {
      return Matches.none();
    }
  }

  @Test
  void aKeyThatDeclaresNothingGetsTheWholePage() {
    assertNoShortcuts(planWithKey("submit", false), planWithKey("submit", true));
  }

  @Test
  void aKeyThatDeclaresLessGetsLess() {
    assertAllShortcuts(planWithKey("request", false), planWithKey("request", true));
  }

  @Test
  void aFinderThatDeclaresNothingGetsTheWholePage() {
    assertNoShortcuts(planWithField(new Silent(), false), planWithField(new Silent(), true));
  }

  @Test
  void aFinderThatDeclaresLessGetsLess() {
    Finder header = new Finder.Header("Server");
    assertAllShortcuts(planWithField(header, false), planWithField(header, true));
  }

  private static void assertNoShortcuts(ParsePlan first, ParsePlan each) {
    assertThat(needs(first).projection().shareOf("aside", null)).isEqualTo(Share.WHOLE);
    assertThat(needs(first).goals()).isEmpty();
    assertThat(each.whyNotStreamed()).contains("may read outside its item");
  }

  private static void assertAllShortcuts(ParsePlan first, ParsePlan each) {
    assertThat(needs(first).projection().shareOf("aside", null)).isEqualTo(Share.NOTHING);
    assertThat(needs(first).goals()).hasSize(1);
    assertThat(each.whyNotStreamed()).isNull();
  }

  private static ParsePlan planWithKey(String key, boolean each) {
    String query = "{\"css\": \"form\", \"each\": %s, \"follow\": \"//h1\", \"%s\": {}}";
    return Query.compile(Json.read(query.formatted(each, key)), "extract").parsePlan();
  }

  private static ParsePlan planWithField(Finder finder, boolean each) {
    NodeBuilder field = node(Level.MATCH);
    field.finder = finder;
    NodeBuilder root = node(Level.TOP);
    root.css = CssSelector.compile("form", "css");
    root.count = each ? QueryNode.Count.EACH : QueryNode.Count.FIRST;
    root.output = new NodeOutput.Fields(Map.of("field", field.build(List.of())));
    return new ParsePlan(root.build(List.of()));
  }

  private static NodeBuilder node(Level level) {
    return new NodeBuilder(
        null, Json.object(), new Location("", 0, Role.VALUE, level, Json.object()));
  }

  private static PageBody.Needs needs(ParsePlan plan) {
    Url url = Url.parse("http://shop.test/");
    Page page = new Page(new Link(url, Request.GET, "{}", Json.object(), null), url, "text/html");
    try (HeapShare heap = new HeapShare()) {
      return plan.needs(new PageContext(page, heap), HtmlReader::read);
    }
  }
}
