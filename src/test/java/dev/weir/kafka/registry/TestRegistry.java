package dev.weir.kafka.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.event.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaCompatibility.SchemaCompatibilityType;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.commons.io.function.Uncheck;

/**
 * A small schema registry on a loopback port, which runs once it is made. Like Confluent's, it
 * refuses a schema that cannot read the latest version. It keeps its schemas while it is stopped.
 */
public final class TestRegistry implements AutoCloseable {
  private final List<String> schemas = new ArrayList<>();
  private final Map<String, List<Integer>> subjects = new HashMap<>();
  private volatile String authorization;
  private volatile boolean readOnly;
  private HttpServer server;
  private int port;

  public TestRegistry() {
    start();
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  /** Starts again on the same port. */
  public void start() {
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    server = Uncheck.get(() -> HttpServer.create(address, 0));
    port = server.getAddress().getPort();
    server.createContext("/subjects/", this::answer);
    server.start();
  }

  public void stop() {
    if (server != null) {
      server.stop(0);
      server = null;
    }
  }

  @Override
  public void close() {
    stop();
  }

  /** From now on, each request needs this Authorization header. */
  public void require(String authorization) {
    this.authorization = authorization;
  }

  /** From now on, no version can be added over HTTP. */
  public void readOnly() {
    readOnly = true;
  }

  /** The schemas of a topic's values, from the first version on. */
  public synchronized List<String> versions(String topic) {
    return ids(topic + "-value").stream().map(id -> schemas.get(id - 1)).toList();
  }

  /** Adds a version with no check, and returns its id. */
  public synchronized int add(String subject, String schema) {
    if (!schemas.contains(schema)) {
      schemas.add(schema);
    }
    int id = schemas.indexOf(schema) + 1;
    if (!ids(subject).contains(id)) {
      ids(subject).add(id);
    }
    return id;
  }

  /** Reads a record in Confluent's wire format, with the schema that it names. */
  public synchronized GenericRecord decode(byte[] value) {
    Schema schema = parse(schemas.get(ByteBuffer.wrap(value).getInt(1) - 1));
    var in = DecoderFactory.get().binaryDecoder(value, 5, value.length - 5, null);
    return Uncheck.get(() -> new GenericDatumReader<GenericRecord>(schema).read(null, in));
  }

  private List<Integer> ids(String subject) {
    return subjects.computeIfAbsent(subject, name -> new ArrayList<>());
  }

  private synchronized void answer(HttpExchange exchange) throws IOException {
    String[] path = exchange.getRequestURI().getPath().split("/", -1);
    List<Integer> ids = ids(path[2]);
    byte[] body = exchange.getRequestBody().readAllBytes();
    if (authorization != null
        && !authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      fail(exchange, 401, 401, "Unauthorized");
    } else if (exchange.getRequestMethod().equals("POST")) {
      register(exchange, path[2], Json.read(body).path("schema").asText());
    } else if (ids.isEmpty()) {
      fail(exchange, 404, 40401, "no such subject");
    } else if (path.length == 4) {
      send(exchange, 200, Json.MAPPER.valueToTree(IntStream.rangeClosed(1, ids.size()).toArray()));
    } else {
      int id = ids.get(Integer.parseInt(path[4]) - 1);
      send(exchange, 200, Json.object().put("id", id).put("schema", schemas.get(id - 1)));
    }
  }

  private void register(HttpExchange exchange, String subject, String schema) throws IOException {
    List<Integer> ids = ids(subject);
    if (readOnly) {
      fail(exchange, 403, 40301, "the user may only read");
    } else if (!ids.isEmpty() && !reads(schema, schemas.get(ids.get(ids.size() - 1) - 1))) {
      fail(exchange, 409, 409, "the schema is incompatible with an earlier one");
    } else {
      send(exchange, 200, Json.object().put("id", add(subject, schema)));
    }
  }

  private static boolean reads(String reader, String writer) {
    return SchemaCompatibility.checkReaderWriterCompatibility(parse(reader), parse(writer))
            .getType()
        == SchemaCompatibilityType.COMPATIBLE;
  }

  private static Schema parse(String schema) {
    return new Schema.Parser().parse(schema);
  }

  private static void fail(HttpExchange exchange, int status, int code, String message)
      throws IOException {
    send(exchange, status, Json.object().put("error_code", code).put("message", message));
  }

  private static void send(HttpExchange exchange, int status, JsonNode json) throws IOException {
    byte[] body = Json.bytes(json);
    exchange.getResponseHeaders().set("Connection", "close");
    exchange.sendResponseHeaders(status, body.length);
    try (exchange) {
      exchange.getResponseBody().write(body);
    }
  }
}
