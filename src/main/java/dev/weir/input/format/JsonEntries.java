package dev.weir.input.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import dev.weir.input.Entry;
import dev.weir.input.InputException;
import java.io.IOException;
import java.io.Reader;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JSON values one after another. A list at the top is read item by item. */
public final class JsonEntries implements EntryParser {
  static final ObjectReader STRICT =
      Json.MAPPER.reader().with(StreamReadFeature.STRICT_DUPLICATE_DETECTION);
  private static final ObjectReader ITEM =
      STRICT.without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  /** Jackson's advice to programmers, at the end of a message. */
  private static final Pattern JARGON =
      Pattern.compile(
          "(?s)( \\(start marker| \\(for \\w+ starting|: enable `|, from `| \\(bound as| \\(not recognized| \\(consider enabling).*");

  private final JsonParser parser;
  private final String name;

  public JsonEntries(Reader in, String name) throws IOException {
    this.parser = ITEM.createParser(in);
    this.name = name;
  }

  static InputException wrong(String name, long line, JsonProcessingException e) {
    String cause = JARGON.matcher(e.getOriginalMessage()).replaceFirst("");
    return InputException.at(name, line, "not valid JSON: " + UserObject.shorten(cause));
  }

  /** The file's only value. */
  public static @Nullable JsonNode whole(Reader in, String name) throws IOException {
    try (JsonParser parser = STRICT.createParser(in)) {
      try {
        return STRICT.readTree(parser);
      } catch (JsonProcessingException e) {
        throw wrong(name, parser.currentLocation().getLineNr(), e);
      }
    }
  }

  @Override
  public @Nullable Entry next() throws IOException {
    try {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        boolean outerList =
            token == JsonToken.START_ARRAY && parser.getParsingContext().getNestingDepth() == 1;
        if (!outerList && token != JsonToken.END_ARRAY) {
          String place = name + ":" + parser.currentTokenLocation().getLineNr();
          return Entry.ofItem(ITEM.readTree(parser), place);
        }
      }
      return null;
    } catch (JsonProcessingException e) {
      throw wrong(name, parser.currentLocation().getLineNr(), e);
    }
  }
}
