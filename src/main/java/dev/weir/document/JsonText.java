package dev.weir.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ValueNode;
import dev.weir.document.text.BodyReader;
import dev.weir.document.text.Encoding;
import dev.weir.document.text.JsonNumbers;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.limit.HeapShare;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;

/**
 * Reads a page, or a text within one, as JSON with exact numbers, or else as a {@link
 * ScriptLiteral}.
 */
public final class JsonText {
  /**
   * Hand-written JSON-LD often has raw line breaks in its strings, and they can mean only one
   * thing.
   */
  private static final ObjectReader READER =
      Json.MAPPER
          .reader()
          .with(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .with(new WholeNumbers());

  /** Reads 1299.00 as 1299, and leaves every digit of any other number. */
  private static final class WholeNumbers extends JsonNodeFactory {
    private static final long serialVersionUID = 1;

    @Override
    public ValueNode numberNode(BigDecimal number) {
      return number(number);
    }
  }

  private JsonText() {}

  static ValueNode number(BigDecimal number) {
    ValueNode plain = JsonNumbers.json(number);
    return plain.isIntegralNumber() ? plain : DecimalNode.valueOf(number);
  }

  /** The value that a match's text spells, or why it spells none. */
  public static Match embedded(String text, HeapShare heap) {
    return heap.buildBriefly(
        text.length(),
        () -> {
          try {
            return new Match.Value(read(text.getBytes(UTF_8), UTF_8, heap));
          } catch (JsonProcessingException e) {
            return new Match.Unreadable("the match's text is not JSON: " + describe(e));
          }
        });
  }

  static JsonNode document(byte[] bytes, Charset charset, HeapShare heap) {
    try {
      return read(bytes, charset, heap);
    } catch (StreamConstraintsException e) {
      throw new Fault(Reason.TOO_LARGE, "the JSON passes a limit: " + describe(e));
    } catch (JsonProcessingException e) {
      throw new Fault(Reason.BAD_DOCUMENT, "the page is not well-formed JSON: " + describe(e));
    }
  }

  private static JsonNode read(byte[] bytes, Charset charset, HeapShare heap)
      throws JsonProcessingException {
    try {
      return READER.forType(JsonNode.class).readValue(new BodyReader(bytes, charset, heap));
    } catch (StreamConstraintsException e) {
      throw e;
    } catch (JsonProcessingException notJson) {
      return asScript(Encoding.text(bytes, bytes.length, charset), notJson, heap);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** If the text is no literal either, the parser that got further knows best what is wrong. */
  private static JsonNode asScript(String text, JsonProcessingException notJson, HeapShare heap)
      throws JsonProcessingException {
    try {
      return ScriptLiteral.read(text, heap::checkTree);
    } catch (ScriptLiteral.Refused e) {
      JsonLocation at = notJson.getLocation();
      throw at != null && e.offset <= at.getCharOffset()
          ? notJson
          : new JsonParseException(e.getMessage());
    }
  }

  private static String describe(JsonProcessingException e) {
    JsonLocation at = e.getLocation();
    String cause =
        e.getOriginalMessage()
            .replaceFirst("(?s)( \\(start marker| \\(for |, from `| \\(bound as).*", "");
    return (at == null
            ? ""
            : "line " + at.getLineNr() + ", column " + Math.max(1, at.getColumnNr()) + ": ")
        + UserObject.shorten(cause);
  }
}
