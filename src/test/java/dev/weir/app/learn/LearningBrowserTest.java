package dev.weir.app.learn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.url.Url;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class LearningBrowserTest extends Learning {
  /** A page that shows a menu at once, and this markup a little later. */
  private static String app(String markup) {
    return "<nav>Home</nav><main></main><script>setTimeout(() => document.querySelector('main').innerHTML = '%s', 600)</script>"
        .formatted(markup.replace("<", "\\x3c"));
  }

  @Test
  void valuesThatArriveLateAreLearned() throws IOException {
    render = true;
    String url = page("/", app(product("Lamp", "24.50")));

    Proposal learned = learn(url, "name=Lamp", "price=24.50");

    assertThat(learned.complete()).as(learned.notes().toString()).isTrue();
    assertThat(learned.text()).contains("render: true\n", "css: h1");
  }

  @Test
  void aSavedPageCausesNoRequestInTheBrowserEither() throws IOException {
    render = true;
    baseUrl = Url.parse(site.url("/"));
    String saved = file("lamp.html", "<script src=/app.js></script>" + app(product("Lamp", "1")));

    assertThat(learn(saved, "name=Lamp").text()).contains("css: h1");
    assertThat(requested()).isEmpty();
  }

  @Test
  void aRenderedPageIsMendedFromTheCacheAlthoughWhatItWaitsForIsGone() throws IOException {
    useCache(false);
    String recipe = "render: {waitFor: h1}\nfields:\n  name: //h1\n  price: {css: .price}\n";
    values(recipe, page("/", app(product("Lamp", "24.50"))));
    values(recipe, page("/", app(redesigned("Lamp", "24.50"))));

    Proposal mended =
        repair(
            file("r.yaml", recipe.replace("waitFor: h1", "waitFor: .price")), site.url("/"), null);

    assertThat(mended.text()).contains(".amount");
    assertThat(mended.notes()).anyMatch(note -> note.startsWith("render.waitFor was left out"));
    assertThat(mended.complete()).isFalse();
  }
}
