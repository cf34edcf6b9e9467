package dev.weir.stage.watch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import dev.weir.event.answer.Result;
import dev.weir.recipe.value.Drafts;
import dev.weir.stage.store.JobKeys;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The value that tells one record of a watch from the others.
 *
 * @param isUrl it is the result's URL, whose tracking and session parameters do not count
 */
record RecordKey(JsonNode json, boolean isUrl) {
  /** Takes the field from the value, else from {@code keep}. Null if it is missing or empty. */
  static @Nullable RecordKey of(Result result, @Nullable String field) {
    if (field == null) {
      return new RecordKey(TextNode.valueOf(result.url()), true);
    }
    JsonNode key = (result.value().has(field) ? result.value() : result.keep()).get(field);
    return key == null || Drafts.isEmpty(key) ? null : new RecordKey(key, false);
  }

  /** The numbers 1 and 1.0 are one key, and the text "1" is another. */
  byte[] digest() {
    Url url = isUrl ? Url.parse(json.asText()) : null;
    if (url != null) {
      return JobKeys.digest(TextNode.valueOf(CanonicalUrl.of(url)).toString());
    }
    return JobKeys.digest(
        json.isNumber()
            ? json.decimalValue().stripTrailingZeros().toString()
            : new String(Json.bytes(json), StandardCharsets.UTF_8));
  }

  /** For messages and Kafka keys. Equal keys give the same text, of a bounded length. */
  String shown() {
    return UserObject.shorten(Json.keyText(json));
  }
}
