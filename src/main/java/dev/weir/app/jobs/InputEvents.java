package dev.weir.app.jobs;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.weir.event.Event;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.input.Entry;
import dev.weir.input.EntryReader;
import dev.weir.input.InputException;
import dev.weir.input.format.TableHeader;
import dev.weir.input.source.FileSource;
import java.io.ByteArrayInputStream;

/** Reads a user's file of URLs as {@code weir send} does, for a client that cannot. */
public final class InputEvents {
  private InputEvents() {}

  /** The name's extension tells the format. A mistake throws an {@link InputException}. */
  public static ArrayNode read(String name, byte[] content) {
    FileSource file =
        new FileSource(
            name,
            null,
            true,
            new ByteArrayInputStream(content),
            new TableHeader.Wanted(null, null));
    ArrayNode events = Json.array();
    try (EntryReader entries = file.open()) {
      for (Entry entry; (entry = entries.next()) != null; ) {
        if (events.size() == JobRequest.MOST_EVENTS) {
          throw new Fault(
              Reason.TOO_LARGE,
              "%s has more than %s URLs; send so many with weir send"
                  .formatted(name, JobRequest.MOST_EVENTS));
        }
        check(entry);
        events.add(entry.event());
      }
    } catch (InputException e) {
      // A form has no such option.
      throw new InputException(
          String.valueOf(e.getMessage())
              .replaceFirst("(?s);[^;]*--url.*", "; call the column of URLs url"));
    }
    InputException.require(!events.isEmpty(), name + " holds no URL");
    return events;
  }

  /** Here the message can still name the line. */
  private static void check(Entry entry) {
    try {
      Event.parse(entry.event());
    } catch (Fault fault) {
      throw new InputException(entry.place() + ": " + fault.getMessage());
    }
  }
}
