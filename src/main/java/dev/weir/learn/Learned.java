package dev.weir.learn;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A recipe that has been run on its pages.
 *
 * @param recipe null if nothing could be learned
 * @param comments a value that each field has given, by the field's place in the recipe
 * @param notes lines for the user, which quote the pages
 * @param complete false if something was left out
 */
public record Learned(
    @Nullable JsonNode recipe,
    Map<JsonPointer, String> comments,
    List<String> notes,
    boolean complete) {}
