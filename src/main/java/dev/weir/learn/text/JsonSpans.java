package dev.weir.learn.text;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Finds where each value stands in a JSON text that is known to be well formed. */
final class JsonSpans {
  private final String text;
  private final JsonParser parser;

  private JsonSpans(String text, JsonParser parser) {
    this.text = text;
    this.parser = parser;
  }

  static Span of(String text) {
    try (JsonParser parser = Json.MAPPER.createParser(text.toCharArray())) {
      parser.nextToken();
      return new JsonSpans(text, parser).value();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Span value() throws IOException {
    if (!parser.currentToken().isStructStart()) {
      return scalar();
    }
    int start = start();
    boolean isMap = parser.currentToken() == JsonToken.START_OBJECT;
    List<Span.Entry> entries = new ArrayList<>();
    while (!parser.nextToken().isStructEnd()) {
      int entry = start();
      Span.Scalar key = null;
      if (isMap) {
        key = scalar();
        parser.nextToken();
      }
      entries.add(new Span.Entry(entry, key, value()));
    }
    return new Span.Group(start, start() + 1, null, isMap, true, entries);
  }

  private Span.Scalar scalar() throws IOException {
    int start = start();
    int end = text.charAt(start) == '"' ? endOfString(start) : start + parser.getTextLength();
    JsonNode value = Json.read(text.substring(start, end));
    return new Span.Scalar(start, end, null, value, '"');
  }

  private int endOfString(int start) {
    int at = start + 1;
    while (text.charAt(at) != '"') {
      at += text.charAt(at) == '\\' ? 2 : 1;
    }
    return at + 1;
  }

  private int start() {
    return (int) parser.currentTokenLocation().getCharOffset();
  }
}
