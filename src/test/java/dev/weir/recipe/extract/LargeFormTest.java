package dev.weir.recipe.extract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.document.HtmlReader;
import dev.weir.event.FormData;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each of these forms would take minutes if any step were quadratic. */
class LargeFormTest {
  @ParameterizedTest
  @CsvSource({
    "<form method=post><fieldset disabled>, <input name=a>, </fieldset><input name=z>, 1",
    "<form method=post><fieldset disabled>, <input name=a>, <legend><input name=z>, 1",
    "<table><form method=post><tr><td>, <input disabled>, <input name=z>, 1",
    "<form method=post><select name=z multiple>, <option selected>, </select>, 100000"
  })
  void aFormWithManyControlsIsSentWithinTheTimeLimit(
      String start, String control, String end, int sent) {
    List<Found> found =
        Pages.run(
            new Extractor(Duration.ofSeconds(20), HtmlReader::read),
            Pages.page("{css: form, submit: {}, follow: //h1}", Pages.HTML),
            (start + control.repeat(100_000) + end).getBytes(StandardCharsets.UTF_8));
    assertThat(((Found.Onward) found.get(0)).link().request().submitted().fields())
        .map(FormData.Field::name)
        .hasSize(sent)
        .containsOnly("z");
  }
}
