package dev.weir.stage.watch.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A record as it was last reported. It is stored.
 *
 * @param sources those of {@code value}; see {@link dev.weir.event.answer.Result#sources}
 * @param problems for an event with steps, the paths of the problems that the steps were given
 */
public record RememberedRecord(
    JsonNode key,
    String url,
    JsonNode value,
    ObjectNode keep,
    @Nullable Map<String, Long> sources,
    List<String> problems) {}
