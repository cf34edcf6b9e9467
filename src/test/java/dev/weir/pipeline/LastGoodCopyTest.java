package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the cache keeps of a page for weir repair. */
class LastGoodCopyTest extends Cached {
  private static final String RECIPE =
      "{'fields': {'name': '//h1', 'price': '//b', 'badge': {'css': 'i', 'required': false}}}";

  private void round(String page, String recipe) throws IOException {
    route("/p", tagged(page));
    online();
    crawl("/p", recipe);
  }

  private void rounds(String... pages) throws IOException {
    for (String page : pages) {
      round(page, RECIPE);
    }
  }

  private List<Path> kept() throws IOException {
    return stored().stream().filter(file -> file.toString().endsWith(".good.warc")).toList();
  }

  private String keptText() throws IOException {
    assertThat(kept()).hasSize(1);
    return Files.readString(kept().get(0));
  }

  @Test
  void theLastCopyThatWorkedOutlastsBrokenRounds() throws IOException {
    rounds("<h1>A</h1><b>1</b>", "<h1>A</h1><b>2</b>", "<h1>A</h1><u>3</u>", "<h1>A</h1><u>4</u>");
    rounds("<h2>A</h2><u>5</u>", "<h2>A</h2><u>5</u>");
    round("<h2>A</h2><u>6</u>", "'//h2'");
    rounds("<h2>A</h2><u>7</u>");

    assertThat(keptText()).contains("<b>2</b>");
    offline();
    assertThat(crawl("/p", "//u").values()).containsExactly("'7'");
  }

  @Test
  void aSecondRedesignKeepsTheCopyOfTheMendedRecipe() throws IOException {
    String mended = RECIPE.replace("//b", "//u");
    rounds("<h1>A</h1><b>1</b>", "<h1>A</h1><u>2</u>");
    round("<h1>A</h1><u>2</u>", mended);
    round("<h1>A</h1><s>3</s>", mended);

    assertThat(keptText()).contains("<u>2</u>");
  }

  @Test
  void aListThatMatchesNothingIsBroken() throws IOException {
    round("<li>1", "{'css': 'li', 'each': true}");
    round("<p>2", "{'css': 'li', 'each': true}");

    assertThat(keptText()).contains("<li>1");
  }

  @Test
  void nothingIsKeptWhileNoFieldIsLost() throws IOException {
    rounds("<h1>A</h1><i>New</i>", "<h1>B</h1>", "<h1>C</h1><b>1</b>", "<h1>D</h1><b>2</b>");

    assertThat(kept()).isEmpty();
  }

  @Test
  void theCopyCountsAsUsedWithItsPage() throws IOException {
    rounds("<h1>A</h1><b>1</b>", "<h1>A</h1>");
    Files.setLastModifiedTime(kept().get(0), FileTime.fromMillis(0));

    rounds("<h1>A</h1>");

    assertThat(Files.getLastModifiedTime(kept().get(0))).isGreaterThan(FileTime.fromMillis(0));
  }

  @Test
  void aMergedCopyDoesNotPassForTheLatest() throws IOException {
    rounds("<h1>A</h1><b>1</b>", "<h1>B</h1>");
    Path copy = kept().get(0);
    Files.move(copy, folder.resolve("cache/v1").resolve(copy.getFileName()));

    online();

    assertThat(kept()).containsExactly(copy);
  }
}
