package dev.weir.page.site;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.Schemas;
import dev.weir.event.Json;
import dev.weir.fetch.net.Proxies;
import dev.weir.pipeline.Scraper;
import dev.weir.stage.frontier.pace.Politeness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Holds the schema and the manual against the code that reads a sites file. */
class SitesDocsTest {
  private static final Site OPTIONS =
      Site.of(new Politeness(1, 1, Duration.ZERO), 0, false, "Weir", Proxies.of(List.of()), true);

  @Test
  void theSchemaAndTheManualKnowEverySetting() throws IOException {
    JsonNode schema = Json.read(Files.readString(Path.of("schemas/sites.schema.json")));

    assertThat(schema.at("/$defs/site/properties").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrderElementsOf(SiteEntry.KEYS);
    assertThat(Files.readString(Path.of("docs/sites.md")))
        .contains(SiteEntry.KEYS.stream().map(key -> "`" + key + "`").toList());
  }

  @Test
  void everyExampleIsReadAndFitsTheSchema() throws IOException {
    List<String> examples =
        Pattern.compile("(?s)```yaml\n(.*?)```")
            .matcher(Files.readString(Path.of("docs/sites.md")))
            .results()
            .map(found -> found.group(1))
            .toList();
    Placeholders secrets =
        new Placeholders(Map.of("SHOP_KEY", "a", "SHOP_PASSWORD", "b"), path -> "c");

    assertThat(examples)
        .isNotEmpty()
        .allSatisfy(
            example -> {
              Sites.parse(Scraper.yaml(example), OPTIONS, secrets);
              Schemas.check("sites", Scraper.yaml(example).toString());
            });
  }
}
