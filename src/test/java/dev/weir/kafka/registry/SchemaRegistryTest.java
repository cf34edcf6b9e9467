package dev.weir.kafka.registry;

import static dev.weir.kafka.registry.RegistryException.Kind.DENIED;
import static dev.weir.kafka.registry.RegistryException.Kind.REFUSED;
import static dev.weir.kafka.registry.RegistryException.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.event.Json;
import dev.weir.recipe.schema.AvroRows;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.RowType;
import java.util.Map;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaRegistryTest {
  @AutoClose private final TestRegistry server = new TestRegistry();
  private final SchemaRegistry registry = SchemaRegistry.of(server.url(), Map.of(), Map.of());

  @Test
  void fieldsMayComeAndGo() {
    assertThat(register("{'a': 'text'}")).isEqualTo(1);
    assertThat(register("{'a': 'text', 'b': [{'c': 'day'}]}")).isEqualTo(2);
    assertThat(register("{'b': [{'d': 'number'}]}")).isEqualTo(3);
    assertThat(register("{'a': 'text'}")).isEqualTo(1);
    assertThat(server.versions("shop")).hasSize(3);
  }

  /** Avro's own rules allow the first seven. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'text'            | 'number'         | a would change from text to number
          'number'          | 'text'           | a would change from number to text
          'integer'         | 'timestamp'      | a would change from integer to timestamp
          'day'             | 'timestamp'      | a would change from day to timestamp
          'timestamp'       | 'double'         | a would change from timestamp to double
          'text'            | 'json'           | a would change from text to JSON
          [{'b c': 'text'}] | [{'b c': 'number'}] | a[].b c would change from text to number
          'text'            | ['text']         | a would change from text to a list
          {'b': 'text'}     | 'boolean'        | a would change from an object to boolean
          """)
  void refusesAChangedType(String before, String after, String message) {
    register("{'a': " + before + "}");

    assertFails(REFUSED, () -> register("{'a': " + after + "}"))
        .contains("version 1 of shop-value", "the field " + message);
    assertThat(server.versions("shop")).hasSize(1);
  }

  @Test
  void aFieldCannotComeBackWithAnotherType() {
    register("{'a': 'text', 'b': 'text'}");
    register("{'b': 'text'}");

    assertFails(REFUSED, () -> register("{'a': 'number', 'b': 'text'}")).contains("version 1");
  }

  @Test
  void anOperatorAllowsAChangeByRegisteringIt() {
    register("{'a': 'text'}");
    int id = server.add("shop-value", Json.read(schema("{'a': 'day'}")).toPrettyString());

    assertThat(register("{'a': 'day'}")).isEqualTo(id);
    assertThat(register("{'a': 'day', 'b': 'text'}")).isEqualTo(id + 1);
  }

  @Test
  void refusesTheSubjectOfAnotherProgram() {
    server.add(
        "orders-value",
        """
        {"type": "record", "name": "Order", "fields": [{"name": "a", "type": ["null", "Order"]}]}
        """);
    server.add("proto-value", "syntax = \"proto3\";");
    String schema = schema("{'b': 'text'}");

    assertFails(REFUSED, () -> registry.register("orders", schema)).contains("Order");
    assertFails(REFUSED, () -> registry.register("proto", schema)).contains("cannot read");
  }

  @Test
  void aUserWhoMayOnlyReadGetsWhatIsRegistered() {
    int id = register("{'a': 'text'}");
    register("{'a': 'text', 'b': 'text'}");
    server.readOnly();

    assertThat(register("{'a': 'text'}")).isEqualTo(id);
    assertFails(DENIED, () -> register("{'c': 'text'}")).contains("write to");
  }

  @Test
  void goesOnAfterAnOutage() {
    int id = register("{'a': 'text'}");
    server.stop();
    assertFails(UNAVAILABLE, () -> register("{'a': 'text'}")).contains(server.url());

    server.start();
    assertThat(register("{'a': 'text'}")).isEqualTo(id);
  }

  @Test
  void triesTheNextUrlOfAList() {
    try (TestRegistry second = new TestRegistry()) {
      server.stop();
      SchemaRegistry.of(server.url() + ", " + second.url() + "/", Map.of(), Map.of())
          .register("shop", schema("'text'"));

      assertThat(second.versions("shop")).hasSize(1);
    }
  }

  private int register(String value) {
    return registry.register("shop", schema(value));
  }

  static String schema(String value) {
    ResultType type = ResultType.of(Json.read("{\"value\": " + value.replace('\'', '"') + "}"));
    return new AvroRows(new RowType(type)).schema();
  }

  /** Returns the message, for further checks. */
  static AbstractStringAssert<?> assertFails(RegistryException.Kind kind, ThrowingCallable call) {
    RegistryException fault = catchThrowableOfType(RegistryException.class, call);
    assertThat(fault).isNotNull();
    assertThat(fault.kind()).as(fault.getMessage()).isEqualTo(kind);
    return assertThat(fault.getMessage()).hasLineCount(1);
  }
}
