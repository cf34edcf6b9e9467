package dev.weir.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.weir.url.PageCharset;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A filled-in HTML form, which is encoded as a browser does it. Its fields may be secret. */
public record FormData(List<Field> fields, Encoding encoding, String charset) {
  /**
   * One name with one value.
   *
   * @param file it is a file input with no file chosen
   * @param password the page has it as a password input
   * @param template set if a secret has been taken out of the value; says how to put it back
   */
  public record Field(
      String name,
      String value,
      boolean file,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean password,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String template) {
    public Field(String name, String value, boolean file) {
      this(name, value, file, false, null);
    }

    public Field with(String otherValue, @Nullable String otherTemplate) {
      return new Field(name, otherValue, file, password, otherTemplate);
    }
  }

  /** A form's {@code enctype}. Stored by name. */
  public enum Encoding {
    URLENCODED,
    MULTIPART,
    PLAIN
  }

  /** What is sent. */
  public record Encoded(String contentType, byte[] bytes) {}

  /** The value of the first field of this name. */
  public @Nullable String value(String name) {
    return fields.stream()
        .filter(field -> field.name().equals(name))
        .map(Field::value)
        .findFirst()
        .orElse(null);
  }

  /** Each name's values replace all of that name, where the first stood, or else come last. */
  public FormData with(Map<String, List<String>> changes) {
    Map<String, List<String>> left = new LinkedHashMap<>(changes);
    List<Field> changed = new ArrayList<>();
    for (Field field : fields) {
      List<String> values = left.remove(field.name());
      if (values != null) {
        values.forEach(value -> changed.add(new Field(field.name(), value, false)));
      } else if (!changes.containsKey(field.name())) {
        changed.add(field);
      }
    }
    left.forEach(
        (name, values) -> values.forEach(value -> changed.add(new Field(name, value, false))));
    return new FormData(changed, encoding, charset);
  }

  /** The same form with other fields. */
  public FormData with(List<Field> others) {
    return new FormData(others, encoding, charset);
  }

  /** The fields as a URL's query. */
  public String query() {
    Charset sent = Charset.forName(charset);
    return fields.stream()
        .map(
            field ->
                PageCharset.escape(lines(field.name()), sent)
                    + "="
                    + PageCharset.escape(lines(field.value()), sent))
        .collect(Collectors.joining("&"));
  }

  /** The fields as the body of a POST. */
  public Encoded encode() {
    return switch (encoding) {
      case URLENCODED -> encoded("application/x-www-form-urlencoded", query());
      case PLAIN ->
          encoded("text/plain", each(field -> lines(field.name() + "=" + field.value()) + "\r\n"));
      case MULTIPART -> {
        String boundary = "weir" + UUID.randomUUID();
        yield encoded(
            "multipart/form-data; boundary=" + boundary,
            each(field -> "--" + boundary + "\r\n" + part(field)) + "--" + boundary + "--\r\n");
      }
    };
  }

  private static String part(Field field) {
    String name = lines(field.name()).replace("\r\n", "%0D%0A").replace("\"", "%22");
    return "Content-Disposition: form-data; name=\""
        + name
        + (field.file() ? "\"; filename=\"\"\r\nContent-Type: application/octet-stream" : "\"")
        + "\r\n\r\n"
        + lines(field.value())
        + "\r\n";
  }

  private String each(Function<Field, String> text) {
    return fields.stream().map(text).collect(Collectors.joining());
  }

  private Encoded encoded(String contentType, String text) {
    return new Encoded(contentType, PageCharset.bytes(text, Charset.forName(charset)));
  }

  private static String lines(String text) {
    return text.replaceAll("\r\n|\r|\n", "\r\n");
  }

  @Override
  public String toString() {
    return fields.size() + " fields";
  }
}
