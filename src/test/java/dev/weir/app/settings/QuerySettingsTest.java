package dev.weir.app.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.pipeline.Scraper;
import java.util.List;
import org.junit.jupiter.api.Test;

class QuerySettingsTest {
  private static JsonNode sentWithRender(String event) {
    QuerySettings options = new QuerySettings(null, null, null, true, List.of(), null, null);
    ObjectNode filled = (ObjectNode) Scraper.yaml(event);
    options.fill(filled, null);
    return filled;
  }

  @Test
  void sendWritesRenderIntoEachEventsQuery() {
    assertThat(sentWithRender("{url: 'http://a.test/', extract: //h1}"))
        .isEqualTo(Scraper.yaml("{url: 'http://a.test/', extract: {xpath: //h1, render: true}}"));
  }

  @Test
  void sendCannotRenderARecipeThatTheServiceHolds() {
    assertThatThrownBy(() -> sentWithRender("{url: 'http://a.test/', recipe: product}"))
        .hasMessageContaining("add render: true to its recipe");
  }
}
