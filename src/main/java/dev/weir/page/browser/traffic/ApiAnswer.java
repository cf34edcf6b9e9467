package dev.weir.page.browser.traffic;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.event.Json;
import dev.weir.page.browser.devtools.Network.Reply;
import java.io.IOException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What an API's answer with a 2xx status amounts to. */
enum ApiAnswer {
  DATA,

  /** The server is still at work, and the page must ask again. */
  NOT_YET,

  /** GraphQL's way to fail: errors, and no data. */
  ERROR;

  /** A longer answer is taken for data, unread. */
  private static final int LONGEST = 4096;

  private static final Pattern AT_WORK =
      Pattern.compile("(?i)pending|processing|queued|in.?progress");

  /** A GraphQL client takes this as a request to send its query in full. */
  private static final Pattern UNKNOWN_QUERY = Pattern.compile("(?i)persisted.?query");

  static ApiAnswer of(PageRequest request, Reply reply) {
    // A 202 for a POST is also how collectors of analytics say thanks.
    if (reply.status() == 202 && request.ask.request().method().equals("GET")) {
      return NOT_YET;
    }
    JsonNode json = read(reply.body());
    String error = json.at("/errors/0/message").textValue();
    if (error != null && !json.hasNonNull("data") && !UNKNOWN_QUERY.matcher(error).find()) {
      return ERROR;
    }
    boolean isAtWork =
        Stream.of("status", "state")
                .anyMatch(key -> AT_WORK.matcher(json.path(key).asText()).matches())
            || Stream.of("done", "ready").map(json::path).anyMatch(BooleanNode.FALSE::equals);
    // An order or a task may be pending too, but it has more to say.
    return isAtWork && json.size() <= 3 ? NOT_YET : DATA;
  }

  private static JsonNode read(byte[] body) {
    try {
      return body.length > LONGEST ? MissingNode.getInstance() : Json.MAPPER.readTree(body);
    } catch (IOException noJson) {
      return MissingNode.getInstance();
    }
  }
}
