package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Holds JSON against the files in schemas/. */
public final class Schemas {
  private static final String BASE = "https://schemas.invalid/";
  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_2020_12, builder -> builder.schemas(Schemas::text));
  private static final Map<String, Schema> LOADED = new ConcurrentHashMap<>();

  private Schemas() {}

  public static List<String> violations(String name, String json) {
    Schema schema =
        LOADED.computeIfAbsent(
            name, n -> REGISTRY.getSchema(SchemaLocation.of(BASE + n + ".schema.json")));
    return schema.validate(json, InputFormat.JSON).stream().map(Object::toString).toList();
  }

  public static void check(String name, String json) {
    assertThat(violations(name, json)).as(json).isEmpty();
  }

  /** The same for a schema that is in no file of its own. */
  public static void checkAgainst(JsonNode schema, String json) {
    Schema loaded =
        LOADED.computeIfAbsent(
            schema.toString(), text -> REGISTRY.getSchema(text, InputFormat.JSON));
    assertThat(loaded.validate(json, InputFormat.JSON)).as(json).isEmpty();
  }

  private static String text(String address) {
    try {
      return address.startsWith(BASE)
          ? Files.readString(Path.of("schemas", address.substring(BASE.length())))
          : null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
