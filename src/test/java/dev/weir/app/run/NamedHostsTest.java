package dev.weir.app.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Json;
import dev.weir.input.EntryReader;
import dev.weir.input.source.Inputs;
import dev.weir.recipe.query.Query;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.admit.RecipeCatalog;
import dev.weir.step.Steps;
import java.io.ByteArrayInputStream;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Judges names only; nothing is resolved or loaded. */
class NamedHostsTest {
  private final NamedHosts hosts = new NamedHosts();

  @ParameterizedTest
  @CsvSource({
    "http://10.0.0.1/, 10.0.0.1, connect, true",
    "http://localhost/, localhost, timeout, true",
    "http://10.0.0.1/, 10.0.0.1, blocked_address, false",
    "http://10.0.0.1/, 10.0.0.1, cancelled, false",
    "http://moved.test/, moved.test, connect, false",
    "file:///a.html, file:///a.html, blocked_address, false"
  })
  void aFailurePassesOnlyWhereItPassedBefore(
      String url, String name, String reason, boolean passes) {
    String line = "{\"reason\":\"%s\",\"event\":{\"url\":\"%s\"}}".formatted(reason, url);
    ByteArrayInputStream stdin = new ByteArrayInputStream(line.getBytes(UTF_8));
    try (EntryReader cursor = new Inputs(List.of("-"), List.of(), null, null, stdin).open()) {
      hosts.add(cursor.next().event());
    }
    assertThat(hosts.allows(name, true)).isEqualTo(passes);
    hosts.add(Json.object().put("url", url));
    assertThat(hosts.allows(name, true)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"http://%s/a", "https://u:p@%s:8/", "http:////%s/", "http://%s?q=/", "http://%s"})
  void everyHostOfAListIsNamedHoweverItsUrlsStart(String shape) {
    for (String host : List.of("a.test", "a.test", "a.test.b", "b.test")) {
      hosts.add(Json.object().put("url", shape.formatted(host)));
      assertThat(hosts.allows(host, false)).isTrue();
    }
    assertThat(hosts.allows("c.test", false)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "http://api.test/items/{id}, true",
    "http://api.test:81, true",
    "http://api.test{id}/, false",
    "http://api.test:{id}/, false",
    "/api.test/{id}, false"
  })
  void aRecipeNamesTheHostsThatItSpellsOut(String url, boolean named) {
    String recipe =
        "{\"fields\":{\"a\":{\"keep\":{\"id\":\"//b\"},\"url\":\"%s\",\"follow\":\"//h1\"}}}";
    Query query = Query.compile(Json.read(recipe.formatted(url)), "");
    hosts.add(
        new Defaults(
            query,
            RecipeCatalog.of(List.of()),
            Json.object().put("maxPages", 1),
            Steps.NONE,
            false));
    assertThat(hosts.allows("api.test", false)).isEqualTo(named);
  }
}
