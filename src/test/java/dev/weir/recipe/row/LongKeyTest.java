package dev.weir.recipe.row;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.recipe.OutputSpec;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.ValueType.Scalar;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LongKeyTest {
  @Test
  void aKeyThatPostgresCouldNotIndexIsAFailure() {
    OutputSpec output = new OutputSpec("shop", "value", OutputSpec.Format.JSON, Map.of());
    RowWriter writer =
        RowWriter.of(RowTopic.of(output, new ResultType(Scalar.TEXT, Map.of()), "id", 0));
    String longest = "€".repeat(833) + "a";

    assertThat(writer.write(Json.object().put("value", longest)).key()).isEqualTo(longest);
    assertThatThrownBy(() -> writer.write(Json.object().put("value", longest + "a")))
        .isInstanceOf(Fault.class)
        .hasMessageContaining("has over 2500 bytes");
  }
}
