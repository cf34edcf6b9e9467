package dev.weir.event;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;

class JsonTest {
  @Test
  void aKeyWithHalfASurrogatePairCanBeReadBack() {
    JsonNode written = Json.object().put("a\ud800", 1).put("😀", 2);

    assertThat(Json.read(Json.bytes(written)).fieldNames())
        .toIterable()
        .containsExactly("a\uFFFD", "😀");
  }
}
