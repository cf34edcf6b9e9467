package dev.weir.recipe.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Json;
import dev.weir.kafka.registry.*;
import dev.weir.recipe.type.*;
import java.util.*;
import org.junit.jupiter.api.Test;

class AvroRowsTest {
  @Test
  void roundTrip() {
    RowType type =
        new RowType(
            ResultType.of(
                Json.read("{\"value\":{\"unit price\":\"number\",\"l\":[{\"a\":\"day\"}]}}")));
    AvroRows avro = new AvroRows(type);
    try (TestRegistry registry = new TestRegistry()) {
      int id = SchemaRegistry.of(registry.url(), Map.of(), Map.of()).register("t", avro.schema());
      byte[] bytes =
          avro.encode(
              id,
              type.row(
                  Json.read(
                      "{\"fetchedAt\":\"1970-01-01T00:00:01Z\",\"value\":{\"unit price\":1.5,\"l\":[{\"a\":\"1970-01-03\"}]}}")));
      assertThat(registry.decode(bytes).toString()).contains("\"fetchedAt\": 1000", "{\"a\": 2}");
    }
  }
}
