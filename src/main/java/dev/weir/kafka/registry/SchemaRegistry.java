package dev.weir.kafka.registry;

import static dev.weir.kafka.registry.RegistryException.Kind.REFUSED;
import static dev.weir.kafka.registry.RegistryException.Kind.UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A schema registry with Confluent's API. Thread-safe. A call blocks for up to five seconds a
 * request, so never make one on the stream thread.
 */
public final class SchemaRegistry {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private final List<RegistryServer> servers;

  SchemaRegistry(List<RegistryServer> servers) {
    this.servers = List.copyOf(servers);
  }

  /**
   * The registry that the settings name, or null if they name none. It is not contacted yet.
   *
   * @param url as in {@code --schema-registry}. It wins over {@code schema.registry.url}
   * @param kafkaConfig as in {@code --kafka-config}
   * @throws IllegalArgumentException for a bad setting, with a message for the operator
   */
  public static @Nullable SchemaRegistry of(
      @Nullable String url, Map<String, String> kafkaConfig, Map<String, String> environment) {
    if (url == null && kafkaConfig.getOrDefault(RegistrySettings.URL, "").isBlank()) {
      return null;
    }
    return new SchemaRegistry(new RegistrySettings(kafkaConfig, environment).servers(url, TIMEOUT));
  }

  /**
   * The id of an Avro schema under the subject {@code TOPIC-value}. If the subject has the schema
   * already, this only reads. Otherwise it adds a version, unless a field would change its type.
   *
   * @throws RegistryException if the schema has got no id
   */
  public int register(String topic, String schema) {
    for (RegistryServer server : servers.subList(0, servers.size() - 1)) {
      try {
        return register(server, topic + "-value", schema);
      } catch (RegistryException e) {
        if (e.kind() != UNAVAILABLE) {
          throw e;
        }
      }
    }
    return register(servers.get(servers.size() - 1), topic + "-value", schema);
  }

  private static int register(RegistryServer server, String subject, String text) {
    Schema schema = parse(text);
    if (schema == null) {
      throw new RegistryException(REFUSED, "the schema for " + subject + " is not valid Avro");
    }
    Integer id = find(server, subject, schema);
    if (id != null) {
      return id;
    }
    try {
      return id(server, server.post(versions(subject), Json.object().put("schema", text)));
    } catch (RegistryException e) {
      // Of two instances that make a subject at the same moment, one may be told of a conflict.
      id = e.kind() == REFUSED ? find(server, subject, schema) : null;
      if (id == null) {
        throw e;
      }
      return id;
    }
  }

  /**
   * The id of the subject's version with this schema, or null if it may be added. A version that is
   * there wins over any conflict, so an operator can allow a change by registering it.
   */
  private static @Nullable Integer find(RegistryServer server, String subject, Schema schema) {
    JsonNode list = server.get(versions(subject));
    if (list.isObject() || !list.valueStream().allMatch(JsonNode::isInt)) {
      throw server.stranger();
    }
    Evolution evolution = new Evolution(schema);
    String conflict = null;
    for (int number :
        list.valueStream().map(JsonNode::intValue).sorted(Comparator.reverseOrder()).toList()) {
      JsonNode version = server.get(versions(subject) + "/" + number);
      if (version.isMissingNode()) {
        continue;
      } else if (!version.path("schema").isTextual()) {
        throw server.stranger();
      }
      Schema earlier = parse(version.path("schema").textValue());
      if (schema.equals(earlier)) {
        return id(server, version);
      } else if (conflict == null) {
        String fault =
            earlier == null ? "Weir cannot read that as Avro" : evolution.conflictWith(earlier);
        conflict = fault == null ? null : "version %s of %s: %s".formatted(number, subject, fault);
      }
    }
    if (conflict != null) {
      throw new RegistryException(
          REFUSED,
          "the schema does not fit the registry's %s; use a new field or a new topic"
              .formatted(conflict));
    }
    return null;
  }

  private static String versions(String subject) {
    return "/subjects/" + URLEncoder.encode(subject, UTF_8) + "/versions";
  }

  private static int id(RegistryServer server, JsonNode answer) {
    if (!answer.path("id").isInt()) {
      throw server.stranger();
    }
    return answer.path("id").intValue();
  }

  /** Avro's parser throws a {@link NullPointerException} for a name that is not defined. */
  private static @Nullable Schema parse(String text) {
    try {
      return new Schema.Parser().parse(text);
    } catch (AvroRuntimeException | IllegalArgumentException | NullPointerException e) {
      return null;
    }
  }

  /** The URLs, without a login. */
  @Override
  public String toString() {
    return servers.stream().map(RegistryServer::toString).collect(joining(","));
  }
}
