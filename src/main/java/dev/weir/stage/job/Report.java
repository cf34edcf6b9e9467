package dev.weir.stage.job;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Fault;
import dev.weir.fetch.http.Cookies;
import dev.weir.stage.store.DamagedValueException;
import dev.weir.stage.store.ListWriter;
import dev.weir.stage.store.StoredFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Some of one task's notes, on their way to the crawl stage.
 *
 * @param cookies for the pages that the notes lead to
 */
@JsonTypeName(Report.NAME)
public record Report(Job job, long task, Cookies cookies, List<Note> notes) implements CrawlRecord {
  static final String NAME = "report";

  /** Starts a report, to add notes to. */
  public static ListWriter<Note> start(Task task, Cookies cookies) {
    Map<String, Object> head =
        new TreeMap<>(Map.of("job", task.job(), "task", task.number(), "cookies", cookies));
    return new ListWriter<>(NAME, head, "notes", Note.class);
  }

  /** Fails the job, and keeps the notes that can be read, since the job ends by their counts. */
  static Report salvage(JsonNode fields, Fault fault) {
    Job job = Job.FORMAT.read(fields.path("job"));
    List<Note> notes = new ArrayList<>(List.of(new Note.Failed(job.failure(fault))));
    StoredFormat<Note> format = new StoredFormat<>(Note.class);
    for (JsonNode note : fields.path("notes")) {
      try {
        notes.add(format.read(note));
      } catch (DamagedValueException e) {
        // The Failed note above already reports the damage.
      }
    }
    return new Report(job, fields.path("task").asLong(), Cookies.NONE, notes);
  }
}
