package dev.weir.stage.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The migration from format version 1, which had no names: a version byte, and then fields in a
 * fixed order, as zigzag varints or with a length in front.
 *
 * <p>Each public method reads one kind of value, and gives the fields that version 2 has for it. A
 * value is migrated when it is read, and stored anew only when it changes. Users' stored work
 * depends on this class, and it knows none of the Java records, so it never needs to change.
 */
public final class Version1 {
  private final ByteBuffer in;

  /** Text that recurs in a value was written once, and then named by its index. */
  private final List<String> seen = new ArrayList<>();

  Version1(byte[] value) {
    in = ByteBuffer.wrap(value, 1, value.length - 1);
  }

  /** A record of the frontier topic, or a stored task. */
  public JsonNode order() {
    return switch (count()) {
      case 1 -> kind("page", pageTask());
      case 2 ->
          kind(
              "steps",
              object(
                  "job",
                  job(),
                  "number",
                  number(),
                  "result",
                  result(json()),
                  "retry",
                  optional(this::keep)));
      case 3 ->
          kind(
              "cancel",
              object(
                  "id",
                  text(),
                  "partition",
                  number(),
                  "position",
                  number(),
                  "timestamp",
                  number()));
      default -> throw new IllegalStateException("unknown kind of frontier record");
    };
  }

  /** A record of the crawl topic. */
  public JsonNode report() {
    ObjectNode report = object("job", job(), "task", number(), "cookies", bytes());
    ArrayNode notes = report.putArray("notes");
    while (in.hasRemaining()) {
      notes.add(note());
    }
    return kind("report", report);
  }

  public JsonNode backlog() {
    return numbers("head", "tail", "size", "since");
  }

  public JsonNode cancelMark() {
    return object("at", number(), "cancels", List.of(new Version1(bytes()).order()));
  }

  /** The admit stage's counter, which was the only record of a place in a topic. */
  public JsonNode position() {
    return numbers("jobs", "next");
  }

  /** A value that is one number, or begins with the only one that matters. */
  JsonNode counter() {
    return numbers("value");
  }

  public JsonNode summary() {
    return object(
        "waiting",
        number(),
        "oldest",
        number(),
        "busiest",
        list(() -> object("name", text(), "waiting", number(), "why", text())));
  }

  public JsonNode jobState() {
    return numbers("running", "tasks", "rows", "pages", "results", "failures")
        .put("truncated", flag())
        .put("cancelled", flag())
        .put("failed", flag())
        .put("joining", flag());
  }

  public JsonNode chore() {
    return object("job", job(), "from", bytes());
  }

  public JsonNode claim() {
    return numbers("task", "waiting");
  }

  public JsonNode draftCount() {
    return numbers("holes", "bytes");
  }

  public JsonNode draftHead() {
    ObjectNode head = object("order", number(), "row", row(), "part", bytes());
    return flag() ? head.setAll(object("cookies", bytes(), "held", link())) : head;
  }

  public JsonNode part() {
    return object("url", text(), "firstHole", number(), "draft", draft());
  }

  public JsonNode link() {
    return object(
        "url",
        bytes(),
        "request",
        request(),
        "query",
        recurring(),
        "keep",
        keep(),
        "paging",
        optional(
            () -> object("kind", recurring(), "host", recurring(), "previousMatches", number())));
  }

  public JsonNode failure() {
    JsonNode failure = json();
    return copy(failure, "id", "url", "status", "message", "attempts")
        .setAll(
            object(
                "reason",
                constant(failure.path("reason").asText()),
                "keep",
                keepOf(failure),
                "event",
                failure.has("event") ? Json.bytes(failure.path("event")) : null));
  }

  /** An item of a join's main file. */
  public JsonNode mainRow() {
    return row().path("row").path("result");
  }

  /** A row of a joined file. */
  public JsonNode joinedRow() {
    return object("file", number(), "value", bytes(), "problems", problems());
  }

  public JsonNode joinProgress() {
    ObjectNode progress = object("cursor", bytes());
    ArrayNode left = progress.putArray("left");
    while (in.hasRemaining()) {
      left.add(number());
    }
    return progress;
  }

  private JsonNode job() {
    return object(
        "partition",
        number(),
        "position",
        number(),
        "timestamp",
        number(),
        "id",
        text(),
        "headers",
        list(() -> object("key", text(), "value", optional(this::bytes))),
        "shape",
        text(),
        "options",
        options(),
        "files",
        list(() -> object("name", text(), "key", text())),
        "lineage",
        object(
            "file",
            number(),
            "origin",
            text(),
            "host",
            text(),
            "ownOrigin",
            flag(),
            "request",
            request()));
  }

  private byte[] options() {
    long maxPages = number();
    List<String> steps = list(this::text);
    return Json.bytes(
        object(
            "maxPages",
            maxPages == 100_000 ? null : maxPages,
            "steps",
            steps.isEmpty() ? null : steps));
  }

  private JsonNode pageTask() {
    return object(
        "job",
        job(),
        "number",
        number(),
        "link",
        link(),
        "root",
        optional(() -> object("named", text(), "event", optional(this::keep))),
        "placement",
        optional(this::placement),
        "problems",
        problems(),
        "cookies",
        bytes(),
        "hop",
        optional(() -> object("url", bytes(), "count", number(), "request", request())),
        "checkpoint",
        optional(() -> numbers("found", "ids", "bytes", "checksum").put("version", text())));
  }

  private JsonNode note() {
    return switch (count()) {
      case 1 -> kind("begin", object("cancelled", failure()));
      case 2 -> kind("seen", object("page", bytes()));
      case 3 ->
          kind(
              "load",
              object(
                  "link", link(), "placement", optional(this::placement), "problems", problems()));
      case 4 ->
          kind(
              "open",
              object(
                  "draft",
                  number(),
                  "head",
                  row(),
                  "part",
                  bytes(),
                  "holes",
                  number(),
                  "held",
                  optional(this::link)));
      case 5 -> kind("fill", fill());
      case 6 -> kind("push", object("list", placement(), "link", link()));
      case 7 -> kind("advance", object("list", placement()));
      case 8 -> row();
      case 9 -> kind("failed", object("failure", failure()));
      case 10 -> kind("moved", object("task", new Version1(bytes()).order()));
      case 11 -> kind("sent", numbers("results", "failures"));
      case 12 -> kind("end", object("cancelled", flag()));
      case 13 -> kind("left", object("page", bytes()));
      default -> throw new IllegalStateException("unknown kind of note");
    };
  }

  private JsonNode fill() {
    JsonNode placement = placement();
    byte[] part = optional(this::bytes);
    int size = part == null ? 0 : Math.max(0, part.length - new Version1(part).bytes().length - 8);
    return object("placement", placement, "part", part, "size", size, "holes", number());
  }

  private JsonNode row() {
    JsonNode result =
        object(
            "id",
            recurring(),
            "url",
            recurring(),
            "finalUrl",
            recurring(),
            "status",
            number(),
            "fetchedAt",
            recurring(),
            "value",
            bytes(),
            "keep",
            keep(),
            "problems",
            problems());
    return kind("row", object("result", result, "retry", optional(this::keep)));
  }

  private JsonNode draft() {
    return switch (count()) {
      case 1 -> kind("v", object("v", bytes()));
      case 2 -> kind("broken", object("reason", constant(recurring()), "message", recurring()));
      case 3 -> kind("f", object("f", draftFields()));
      case 4 -> kind("l", object("l", list(this::draft)));
      case 5 -> kind("first", object("choices", list(this::draft)));
      case 6 -> kind("h", numbers("h"));
      case 7 -> kind("paged", object("items", list(this::draft), "index", number()));
      case 8 ->
          kind("kept", object("keep", draftFields(), "problems", problems(), "value", draft()));
      default -> throw new IllegalStateException("unknown kind of draft");
    };
  }

  private JsonNode draftFields() {
    ObjectNode fields = Json.object();
    for (int left = count(); left > 0; left--) {
      fields.set(recurring(), draft());
    }
    return fields;
  }

  private JsonNode placement() {
    return numbers("draft", "hole", "page").put("whole", flag());
  }

  private byte[] request() {
    return flag() ? bytes() : new byte[0];
  }

  private byte[] keep() {
    return flag() ? new byte[0] : recurring().getBytes(StandardCharsets.UTF_8);
  }

  private List<JsonNode> problems() {
    return list(() -> problem(json()));
  }

  // Results, failures and problems were stored as the JSON that users see.

  private static JsonNode result(JsonNode result) {
    return copy(result, "id", "url", "finalUrl", "status", "fetchedAt")
        .setAll(
            object(
                "value",
                Json.bytes(result.path("value")),
                "keep",
                keepOf(result),
                "problems",
                result.path("problems").valueStream().map(Version1::problem).toList()));
  }

  private static JsonNode problem(JsonNode problem) {
    return copy(problem, "path", "url", "message")
        .put("reason", constant(problem.path("reason").asText()));
  }

  private static byte[] keepOf(JsonNode record) {
    return record.has("keep") ? Json.bytes(record.path("keep")) : new byte[0];
  }

  private static String constant(String name) {
    return name.toUpperCase(Locale.ROOT);
  }

  private static ObjectNode copy(JsonNode record, String... names) {
    return Json.object().<ObjectNode>setAll((ObjectNode) record).retain(names);
  }

  private static JsonNode kind(String name, JsonNode fields) {
    return Json.object().set(name, fields);
  }

  /** Java evaluates arguments from left to right, which is the order of the stored fields. */
  private static ObjectNode object(@Nullable Object... namesAndValues) {
    ObjectNode object = Json.object();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      Object value = namesAndValues[i + 1];
      if (value != null) {
        object.set(String.valueOf(namesAndValues[i]), node(value));
      }
    }
    return object;
  }

  private static JsonNode node(Object value) {
    if (value instanceof List<?> list) {
      return Json.MAPPER.createArrayNode().addAll(list.stream().map(Version1::node).toList());
    }
    return value instanceof JsonNode node ? node : Json.OWN.valueToTree(value);
  }

  private ObjectNode numbers(String... names) {
    ObjectNode object = Json.object();
    for (String name : names) {
      object.put(name, number());
    }
    return object;
  }

  private long number() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.get();
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return (value >>> 1) ^ -(value & 1);
      }
    }
  }

  private int count() {
    return Math.toIntExact(number());
  }

  private boolean flag() {
    return number() != 0;
  }

  private byte[] bytes() {
    int length = count();
    byte[] bytes = new byte[Objects.checkIndex(length, in.remaining() + 1)];
    in.get(bytes);
    return bytes;
  }

  private String text() {
    return new String(bytes(), StandardCharsets.UTF_8);
  }

  private String recurring() {
    int index = count();
    if (index < 0) {
      seen.add(text());
    }
    return seen.get(index < 0 ? seen.size() - 1 : index);
  }

  private JsonNode json() {
    return Json.read(bytes());
  }

  private <T> @Nullable T optional(Supplier<T> reader) {
    return flag() ? reader.get() : null;
  }

  private <T> List<T> list(Supplier<T> reader) {
    List<T> values = new ArrayList<>();
    for (int left = count(); left > 0; left--) {
      values.add(reader.get());
    }
    return values;
  }
}
