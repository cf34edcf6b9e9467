package dev.weir.app.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Json;
import dev.weir.input.source.Inputs;
import dev.weir.output.format.Columns;
import dev.weir.recipe.query.Query;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.admit.RecipeCatalog;
import dev.weir.step.Steps;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The types that a run knows before its first request. */
class InputSurveyTest {
  private static final String QUERY =
      "{'css':'p','each':true,'fields':{'n':{'css':'b','as':'integer'}}}";

  @TempDir Path dir;

  /** Each event is given by its keys beside the URL. */
  private Columns columns(String... events) throws IOException {
    Path file = dir.resolve("events.jsonl");
    Files.write(
        file,
        List.of(events).stream()
            .map(keys -> ("{'url':'http://a.test/'," + keys + "}").replace('\'', '"'))
            .toList());
    Inputs inputs =
        new Inputs(List.of(file.toString()), List.of(), null, null, InputStream.nullInputStream());
    Query query = Query.of(QUERY.replace('\'', '"'));
    Defaults defaults =
        new Defaults(query, RecipeCatalog.of(List.of()), Json.object(), Steps.NONE, false);
    return new InputSurvey(inputs, defaults, new NamedHosts(), false).columns();
  }

  private static String type(Columns columns) {
    return columns.type().toJson().toString().replace('"', '\'');
  }

  @Test
  void theTypeCoversEveryQueryJoinAndKeptValue() throws IOException {
    Columns columns =
        columns(
            "'keep':{'shop':'a','page':'1'}",
            "'keep':{'page':2},'extract':{'fields':{'n':{'css':'b','as':'number'},'t':{'css':'i'}}}",
            "'joinKey':'n','join':{'more':{'url':'http://a.test/b','joinKey':'n','extract':%s}}"
                .formatted(QUERY));
    assertThat(type(columns))
        .isEqualTo(
            "{'value':{'n':'number','t':'text','more':[{'n':'integer'}]},'keep':{'shop':'text','page':'json'}}");
    assertThat(columns.header())
        .containsExactly("id", "url", "shop", "page", "n", "t", "more", "problems");
  }

  @Test
  void aStepLeavesTheNamesAndNoTypes() throws IOException {
    Columns columns = columns("'keep':{'shop':'a'},'steps':['any']");
    assertThat(type(columns)).isEqualTo("{'value':'json','keep':{'shop':'json'}}");
    assertThat(columns.fields()).containsExactly("n");
  }
}
